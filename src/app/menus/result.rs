//! The end screen.

use bevy::prelude::*;

use super::{
    campaign,
    ending::ShowEnding,
    puzzles::next_puzzle,
    sharing::{CopyText, link},
};
use crate::{
    Game, Tile,
    app::{
        assist::Replay,
        board::{CameraRig, Confetti, UnitArt, point_out, team_color},
        hud::scores,
        input::Action,
        profile::{Records, Storage},
        scenario::{OpenScenario, Puzzle, today},
        states::{Overlay, Screen},
        ui::{
            Dialog, Landing, Pictures, Shape, Sound, column, count, growing, icon, row, sends,
            theme,
        },
    },
    plugins::{
        Board, Slide,
        screen::{Stage, Stamps},
    },
};

/// The star lands when the fanfare has had its first notes, and `star.wav` waits as long.
const STAR_DELAY_SECONDS: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Result), spawn_result)
        .add_systems(Update, await_the_end.in_set(Stage::Think).run_if(in_state(Screen::Playing)))
        .add_systems(
            Update,
            mark_deciding_flag.in_set(Stage::Draw).run_if(in_state(Overlay::Result)),
        );
}

/// Shows the result once, when the last units have slid into place. An undo takes it away.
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
    } else if !board.is_over() && *overlay == Overlay::Result {
        next.set(Overlay::None);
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
    pictures: Res<Pictures>,
    shape: Res<Shape>,
    replay: Option<Res<Replay>>,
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
    let is_own_win = won && replay.is_none();
    let has_star = is_own_win && makes_par && par.is_some() && !scenario.playthrough.is_hinted;
    commands.trigger(if won { Sound::Win } else { Sound::Loss });
    if has_star {
        commands.trigger(Sound::Star);
    }
    if let Some(team) = winner.filter(|_| won) {
        commands.insert_resource(Confetti::new(flag, team_color(game, &team.name)));
    }

    let mut dialog = Dialog::new(&mut commands, Overlay::Result, &title).without_focus();
    let axis = usize::from(*shape == Shape::Narrow);
    let is_in_near_half =
        rig.on_screen(&board, flag)[axis] < rig.on_screen(&board, rig.area().center())[axis];
    dialog.dock(is_in_near_half, if won { Color::NONE } else { theme::DEFEAT.with_alpha(0.7) });
    let (picture, color) = match (won, has_star) {
        (true, true) => (&pictures.star, Color::WHITE),
        (true, false) => (&pictures.star, theme::UNEARNED),
        (false, _) => (&pictures.fallen_flag, Color::WHITE),
    };
    if !won {
        dialog.colored(theme::DEFEAT, theme::BAD);
    }
    let verdict = match winner {
        Some(_) if replay.is_some() => format!("{}.", count(turns, "turn")),
        Some(_) if won => against_par(turns, par, scenario.playthrough.is_hinted),
        Some(team) => format!("The ringed flag decided it for {} in turn {turns}.", team.name),
        None => format!("No side has the most flags after turn {turns}."),
    };
    let landing =
        if has_star { Landing::new(3.5, STAR_DELAY_SECONDS) } else { Landing::new(1.0, 0.0) };
    let side = if *shape == Shape::Wide { 96.0 } else { 60.0 };
    let tally =
        (Node { flex_wrap: FlexWrap::Wrap, ..row(10.0) }, scores(game, &art, &default(), &[]));
    let words =
        (growing(column(6.0)), children![theme::PLAIN.sized(14.0).text(verdict.clone()), tally]);
    dialog.show((row(12.0), children![(icon(picture, side, color), landing, OverrideClip), words]));
    if is_own_win && let Some(remark) = remark_on_record(&scenario, turns) {
        dialog.say(remark);
    }

    let name = scenario.start.name();
    if is_own_win && let Some(Puzzle::Daily(date)) = Puzzle::named(name) {
        let tries = match records.tries(name) {
            0 | 1 => "Won at the first try".into(),
            tries => format!("Won in {tries} tries"),
        };
        let habit = format!("{tries}. {} in a row.", count(records.streak(today()), "day"));
        let lines = [format!("Marchland: {name}"), verdict, habit.clone()];
        let text = lines.into_iter().chain(link(&date.to_string())).collect::<Vec<_>>().join("\n");
        dialog
            .say(habit)
            .row("Share", Node::default())
            .insert(sends(CopyText { text, noun: "Your result" }));
    }
    let offers_next = !scenario.has_unsaved_edits;
    let next_comes_first = is_own_win && !scenario.is_test_play;
    if offers_next && next_comes_first {
        offer_next_level(&mut dialog, &storage, &records, name);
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
        offer_next_level(&mut dialog, &storage, &records, name);
    }
    dialog.choice("Levels", "", Action::Show(Overlay::Menu)).cancel("Look at the board");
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
    let [campaign, own] =
        storage.level_folders().map(|folder| campaign::listings(&folder).collect::<Vec<_>>());
    let mut pairs = campaign.array_windows().chain(own.array_windows());
    if let Some([_, next]) = pairs.find(|[level, _]| level.name == name) {
        dialog.choice(&format!("Next: {}", next.name), "", Action::Open(next.path.clone()));
    } else if campaign
        .last()
        .is_some_and(|last| last.name == name && last.record(records).is_some())
    {
        dialog.choice("Next: the end of the road", "", ShowEnding);
    } else if let Some(puzzle) = next_puzzle(name, records) {
        dialog.choice(&format!("Next: {}", puzzle.name()), "", puzzle);
    }
}
