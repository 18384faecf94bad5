//! The end screen.

use bevy::{ecs::system::SystemParam, prelude::*};
use marchland::{
    Game, Tile,
    plugins::{Board, BoardSystems, Slide, Stamps},
};

use super::{campaign, ending::ShowEnding, page::CopyText, puzzles::next_puzzle, sharing::link};
use crate::{
    app::{
        assist::Replay,
        board::{CameraRig, Confetti, UnitArt, point_out, team_color},
        hud::scores,
        input::Action,
        lookups::is_won_by_a_person,
        profile::{Records, Storage},
        scenario::{OpenScenario, Puzzle, today},
        states::{Overlay, Screen},
        ui::{
            Dialog, Landing, ONLY_WIDE, Pictures, Shape, Sound, column, count, growing, icon,
            ordinal, row, sends, theme,
        },
    },
    questions::GameExt,
};

/// The star lands when the fanfare has had its first notes, and `star.wav` waits as long.
const STAR_DELAY_SECONDS: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Result), (celebrate, spawn_result))
        .add_systems(
            Update,
            await_the_end.in_set(BoardSystems::Think).run_if(in_state(Screen::Playing)),
        )
        .add_systems(
            Update,
            mark_deciding_flag.in_set(BoardSystems::Draw).run_if(in_state(Overlay::Result)),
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
    let taken = game
        .flags()
        .iter()
        .filter_map(|flag| Some((flag.taken_in()?, flag.team() == game.winner(), flag.at())));
    taken.max_by_key(|&(turn, is_winners, _)| (turn, is_winners)).map(|it| it.2)
}

fn mark_deciding_flag(board: Res<Board>, mut stamps: ResMut<Stamps>) {
    if let Some(flag) = deciding_flag(&board) {
        point_out(&mut stamps, board.tile_to_world(flag));
    }
}

/// How the game that is over went for the player.
#[derive(SystemParam)]
struct FinishedGame<'w> {
    board: Res<'w, Board>,
    scenario: Res<'w, OpenScenario>,
    replay: Option<Res<'w, Replay>>,
}

impl FinishedGame<'_> {
    fn is_won(&self) -> bool {
        is_won_by_a_person(self.board.whole())
    }

    fn is_own_win(&self) -> bool {
        self.is_won() && self.replay.is_none()
    }

    fn makes_par(&self) -> bool {
        self.is_won()
            && self.scenario.start.par().is_none_or(|par| self.board.turns_played() <= par)
    }

    fn has_star(&self) -> bool {
        let has_par = self.scenario.start.par().is_some();
        has_par && self.is_own_win() && self.makes_par() && !self.scenario.playthrough.is_hinted
    }

    fn deciding_place(&self) -> Vec2 {
        self.board.tile_to_world(deciding_flag(self.board.whole()).unwrap_or_default())
    }

    fn title(&self) -> String {
        let game = self.board.whole();
        let people = game.human_teams().count();
        match game.winner() {
            Some(_) if self.replay.is_some() => "The solver's win".into(),
            Some(team) if self.is_won() && people > 1 => format!("{team} wins"),
            Some(_) if self.is_won() => "You won".into(),
            Some(_) => "You lost".into(),
            None => "A draw".into(),
        }
    }

    fn verdict(&self) -> String {
        let turns = self.board.turns_played();
        match self.board.whole().winner() {
            Some(_) if self.replay.is_some() => format!("{}.", count(turns, "turn")),
            Some(_) if self.is_won() => {
                against_par(turns, self.scenario.start.par(), self.scenario.playthrough.is_hinted)
            }
            Some(team) => format!("The ringed flag decided it for {team} in turn {turns}."),
            None => format!("No side has the most flags after turn {turns}."),
        }
    }
}

fn celebrate(finished: FinishedGame, mut commands: Commands) {
    let game = finished.board.whole();
    let Some(winner) = game.winner().filter(|_| finished.is_won()) else {
        return commands.trigger(Sound::Loss);
    };
    commands.trigger(Sound::Win);
    commands.insert_resource(Confetti::new(finished.deciding_place(), team_color(game, winner)));
    if finished.has_star() {
        commands.trigger(Sound::Star);
    }
}

fn spawn_result(
    finished: FinishedGame,
    storage: Res<Storage>,
    records: Res<Records>,
    art: Res<UnitArt>,
    pictures: Res<Pictures>,
    shape: Res<Shape>,
    mut rig: ResMut<CameraRig>,
    mut commands: Commands,
) {
    let board = &finished.board;
    let flag = finished.deciding_place();
    let is_wide = *shape == Shape::Wide;
    if is_wide {
        rig.bring_into_view(board, flag);
    } else if !rig.shows_all_of(board) {
        rig.look_at(flag);
    }
    // On a phone the panel lies over the sidebar, and on a desktop at the end of the board away from the flag.
    let at_far_end =
        !is_wide || board.nearest_copy(flag, rig.area().center()).x < rig.area().center().x;

    let mut dialog = Dialog::new(&mut commands, Overlay::Result, &finished.title()).without_focus();
    let side = if is_wide { 96.0 } else { 52.0 };
    let picture = if finished.is_won() {
        dialog.dock(at_far_end, Color::NONE);
        icon(&pictures.star, side, if finished.has_star() { Color::WHITE } else { theme::UNEARNED })
    } else {
        dialog.dock(at_far_end, theme::DEFEAT.with_alpha(0.7));
        dialog.colored(theme::DEFEAT, theme::BAD);
        icon(&pictures.fallen_flag, side, Color::WHITE)
    };
    let landing =
        if finished.has_star() { Landing::new(3.5, STAR_DELAY_SECONDS) } else { Landing::NONE };
    let tally = (
        Node { flex_wrap: FlexWrap::Wrap, ..row(10.0) },
        ONLY_WIDE,
        scores(board.whole(), &art, &default(), &[]),
    );
    let words =
        (growing(column(6.0)), children![theme::PLAIN.sized(14.0).text(finished.verdict()), tally]);
    dialog.show((row(12.0), children![(picture, landing, OverrideClip), words]));
    if finished.is_own_win() {
        if let Some(remark) = remark_on_record(&finished.scenario, board.turns_played()) {
            dialog.say(remark);
        }
        offer_to_share(&mut dialog, &finished, &records);
    }
    offer_choices(&mut dialog, &finished, &storage, &records);
}

/// For a daily puzzle: the tries and the streak, and a button that copies them.
fn offer_to_share(dialog: &mut Dialog, finished: &FinishedGame, records: &Records) {
    let name = finished.scenario.start.name();
    let Some(puzzle @ Puzzle::Daily(date)) = Puzzle::of(&finished.scenario.start) else { return };
    let mut tries = match records.tries(puzzle) {
        0 | 1 => "Won at the first try".into(),
        tries => format!("Won at the {} try", ordinal(tries)),
    };
    if records.is_rewound(finished.scenario.playthrough.id) {
        tries += ", with turns taken back";
    }
    let habit = format!("{tries}. {} in a row.", count(records.streak(today()), "day"));
    let mut lines = vec![format!("Marchland: {name}"), finished.verdict(), habit.clone()];
    lines.extend(link(&date.to_string()));
    let copy = CopyText { text: lines.join("\n"), noun: "Your result" };
    dialog.say(habit).row("Share", Node::default()).insert(sends(copy));
}

fn offer_choices(
    dialog: &mut Dialog,
    finished: &FinishedGame,
    storage: &Storage,
    records: &Records,
) {
    let scenario = &finished.scenario;
    let turns = finished.board.turns_played();
    let offers_next = !scenario.has_unsaved_edits;
    let next_comes_first = finished.is_own_win() && !scenario.is_test_play;
    if offers_next && next_comes_first {
        offer_next_level(dialog, storage, records, scenario);
    }
    if scenario.is_test_play {
        if finished.is_won() && scenario.start.par() != Some(turns) {
            dialog.choice("Use as par", "", Action::UseAsPar(turns));
        }
        dialog.choice("Back to the editor", "", Action::EditOrPlay);
    }
    dialog.choice("Retry", "", Action::Restart);
    if !finished.makes_par()
        && finished.replay.is_none()
        && finished.board.whole().players_team().is_some()
    {
        dialog.choice("Show me", "", Action::ShowSolution);
    }
    if offers_next && !next_comes_first {
        offer_next_level(dialog, storage, records, scenario);
    }
    dialog.choice("Levels", "", Action::Show(Overlay::Menu)).cancel("Close");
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

fn offer_next_level(
    dialog: &mut Dialog,
    storage: &Storage,
    records: &Records,
    scenario: &OpenScenario,
) {
    if scenario.is_random_world {
        dialog.choice("Another world", "", Action::ChooseWorld);
        return;
    }
    let name = scenario.start.name();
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
    } else if let Some(puzzle) = next_puzzle(Puzzle::of(&scenario.start), records) {
        dialog.choice(&format!("Next: {}", puzzle.name()), "", puzzle);
    }
}
