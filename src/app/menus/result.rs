//! The end screen.

use bevy::{prelude::*, window::PrimaryWindow};

use super::{campaign, puzzles::Puzzle};
use crate::{
    Game, Tile,
    app::{
        assist::Replay,
        board::{CameraRig, UnitArt, point_out},
        hud::scores,
        input::Action,
        profile::{Records, Storage},
        scenario::OpenScenario,
        states::{Overlay, Screen},
        ui::{Dialog, count, row},
    },
    plugins::{
        Board, Slide,
        screen::{Stage, Stamps},
    },
    worlds::Grade,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Result), spawn_result)
        .add_systems(Update, await_the_end.in_set(Stage::Think).run_if(in_state(Screen::Playing)))
        .add_systems(
            Update,
            mark_deciding_flag.in_set(Stage::Draw).run_if(in_state(Overlay::Result)),
        );
}

/// Shows the result once, when the last units have slid into place.
fn await_the_end(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    slides: Query<&Slide>,
    overlay: Res<State<Overlay>>,
    mut next: ResMut<NextState<Overlay>>,
    mut shown: Local<bool>,
) {
    *shown = board.is_over() && !scenario.is_changed() && (*shown || *overlay == Overlay::Result);
    if board.is_over()
        && !*shown
        && *overlay == Overlay::None
        && !slides.iter().any(Slide::is_moving)
    {
        next.set(Overlay::Result);
    }
}

/// The flag that was taken last. Of several in that turn it is one of the winner's.
fn deciding_flag(game: &Game) -> Option<Tile> {
    let taken = game.flags().iter().filter_map(|flag| Some((flag.taken.as_ref()?, flag.at())));
    taken.max_by_key(|((team, turn), _)| (*turn, Some(&**team) == game.winner())).map(|it| it.1)
}

fn mark_deciding_flag(board: Res<Board>, mut stamps: ResMut<Stamps>) {
    if let Some(flag) = deciding_flag(&board) {
        point_out(&mut stamps, board.tile_to_world(flag));
    }
}

fn spawn_result(
    mut commands: Commands,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    storage: Res<Storage>,
    records: Res<Records>,
    art: Res<UnitArt>,
    replay: Option<Res<Replay>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut rig: ResMut<CameraRig>,
) {
    let game = board.whole();
    let turns = board.turns_played();
    let par = scenario.start.par();
    let winner = game.manned_teams().find(|team| Some(&*team.name) == game.winner());
    let won = winner.is_some_and(|team| !team.computer);
    let makes_par = won && par.is_none_or(|par| turns <= par);
    let title = match winner {
        Some(_) if replay.is_some() => "The solver's win".into(),
        Some(team) if won && game.manned_teams().filter(|team| !team.computer).count() > 1 => {
            format!("{} wins", team.name)
        }
        Some(_) if won => "You won".into(),
        Some(_) => "You lost".into(),
        None => "A draw".into(),
    };
    let flag = board.tile_to_world(deciding_flag(game).unwrap_or_default());
    rig.bring_into_view(&board, flag);
    let mut dialog = Dialog::new(&mut commands, Overlay::Result, &title).without_focus();
    dialog.clear_of(rig.on_screen(&board, flag), window.size());
    dialog.show((row(16.0), scores(game, &art, &default())));
    dialog.say(match winner {
        Some(_) if replay.is_some() => format!("{}.", count(turns, "turn")),
        Some(_) if won => against_par(turns, par, scenario.playthrough.is_hinted),
        Some(team) => format!("The ringed flag decided it for {} in turn {turns}.", team.name),
        None => format!("No side has the most flags after turn {turns}."),
    });
    if won
        && replay.is_none()
        && let Some(remark) = remark_on_record(&scenario, turns)
    {
        dialog.say(remark);
    }

    let offers_next = !scenario.has_unsaved_edits;
    let next_comes_first = won && replay.is_none() && !scenario.is_test_play;
    if offers_next && next_comes_first {
        offer_next_level(&mut dialog, &storage, &records, scenario.start.name());
    }
    if scenario.is_test_play {
        if won && par != Some(turns) {
            dialog.choice("Use as par", "", Action::UseAsPar(turns));
        }
        dialog.choice("Back to the editor", "", Action::EditOrPlay);
    }
    dialog.choice("Retry", "", Action::Restart);
    if !makes_par && replay.is_none() && game.players_team().is_some() {
        dialog.choice("Show me", "", Action::ShowSolution);
    }
    if offers_next && !next_comes_first {
        offer_next_level(&mut dialog, &storage, &records, scenario.start.name());
    }
    dialog.cancel("Look at the board");
}

fn against_par(turns: u64, par: Option<u64>, is_hinted: bool) -> String {
    let star = if is_hinted { "With a hint it earns no ★." } else { "★" };
    let taken = count(turns, "turn");
    match par {
        Some(par) if turns < par => format!("{taken}: {} under par. {star}", par - turns),
        Some(par) if turns == par => format!("{taken}: on par. {star}"),
        Some(par) => format!("{taken}, against a par of {par}."),
        None => format!("{taken}."),
    }
}

fn remark_on_record(scenario: &OpenScenario, turns: u64) -> Option<String> {
    if scenario.has_unsaved_edits {
        return Some("The map has unsaved edits, so the result is not recorded.".into());
    }
    let best = scenario.playthrough.earlier_best?;
    (turns < best && !scenario.playthrough.is_hinted)
        .then(|| format!("That beats your best of {best}."))
}

fn offer_next_level(dialog: &mut Dialog, storage: &Storage, records: &Records, name: &str) {
    let mut later = campaign::scenarios(storage).into_iter().skip_while(|entry| entry.name != name);
    if let Some(entry) = later.nth(1) {
        dialog.choice(&format!("Next: {}", entry.name), "", Action::Open(entry.path));
        return;
    }
    let today = Puzzle::of_today();
    let puzzle = match Grade::of_puzzle(name) {
        Some((grade, seed)) => Puzzle::Seeded(grade, seed.wrapping_add(1)),
        None if today.name() != name && records.named(&today.name()).is_none() => today,
        None => Puzzle::next(Grade::Medium, records),
    };
    dialog.choice(&format!("Next: {}", puzzle.name()), "", puzzle);
}
