//! One seeded property over every command and rule at once. Each game is played three times over: as
//! it is, saved and loaded at random, and in a twin world that differs where nobody has looked.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use marchland::{Command, Event, Game, Outcome, Refusal, Route, Tile, Unit, UnitId};

use crate::{
    any_game_properties::{add_carriers, any_meetings, any_path},
    fog_properties::near_sighted,
    random::{self, any_tile, any_unit, exact, pick, rich_command, seeds},
    squads::team,
};

const US: &str = "Player";

fn ids(game: &Game) -> Vec<UnitId> {
    game.units().map(|(id, _)| id).collect()
}

fn any_game(rng: &mut Rng) -> Game {
    let longest = pick(rng, &[4, 7, 7, 12]);
    let mut game = near_sighted(rng, longest);
    for (id, unit) in game.clone().units() {
        let unit = unit.clone().with_seen_within(pick(rng, &[None, None, None, Some(1)]));
        game.replace_unit(id, unit.with_capacity(pick(rng, &[0, 0, 0, 1, 2]), &[])).unwrap();
    }
    add_carriers(&mut game, rng);
    game.add_team("Lurkers").unwrap();
    (0..pick(rng, &[0, 0, 9])).for_each(|_| drop(game.add_flag(any_tile(&game, rng).into())));
    game.set_computer("Rival", rng.u8(..4) == 0).ok();
    let mut rules = *game.rules();
    (rules.fog, rules.map_known, rules.stop_on_sighting) =
        (rng.bool(), rng.u8(..4) == 0, rng.u8(..3) == 0);
    game.set_rules(rules).unwrap();
    game.take_events();
    game
}

fn any_order(game: &Game, id: UnitId, rng: &mut Rng) -> Command {
    let carriers: Vec<_> =
        game.units().filter(|it| it.1.capacity() > 0).map(|it| it.1.at()).collect();
    let to = match rng.u8(..6) {
        0 | 1 if !carriers.is_empty() => pick(rng, &carriers),
        2 if let Some(destination) = game.destination(any_unit(game, rng)) => destination,
        _ => any_tile(game, rng).into(),
    };
    let group =
        ids(game).into_iter().filter(|&it| it == id || game.are_allied(id, it) && rng.bool());
    let group: Vec<_> = group.collect();
    let across =
        game.crossings(if rng.bool() { &group } else { std::slice::from_ref(&id) }, to).pop();
    if let Some(crossing) = across.filter(|_| rng.u8(..4) > 0) {
        return Command::Cross(crossing);
    }
    match rng.u8(..20) {
        0..6 => Command::Go(id, to),
        6..9 => Command::GoOn(id, to),
        9 => Command::GoOnNextTurn(id, to),
        10..13 => {
            Command::Follow(id, any_path(game, id, rng).into_iter().take(rng.usize(..9)).collect())
        }
        13 | 14 => Command::GoTogether(group, to),
        15 if rng.bool() => Command::GoOnTogether(group, to),
        15 => Command::GoOnTogetherNextTurn(group, to),
        16 => Command::GoNear(id, marchland::Target::Unit(any_unit(game, rng)), rng.u32(..3)),
        17 => Command::Explore(id),
        18 => Command::Hold(id),
        _ => Command::Stop(id),
    }
}

fn any_command(game: &Game, rng: &mut Rng) -> Command {
    let id = any_unit(game, rng);
    let tile = any_tile(game, rng).into();
    match rng.u8(..40) {
        0..15 => any_order(game, id, rng),
        15..21 => Command::NextTurn,
        21 | 22 => Command::TeamTurn(game.unit(id).unwrap().team().into()),
        23 => Command::Batch((0..3).map(|_| any_order(game, any_unit(game, rng), rng)).collect()),
        24 => Command::Batch((0..3).map(|_| any_command(game, rng)).collect()),
        25 => any_meetings(rng),
        26 => Command::Refund(id, 1.into()),
        27 => Command::Forget(US.into(), id),
        28 => Command::SetTiles(vec![tile], pick(rng, &["a", "b", "d", "shut"]).into()),
        29 => {
            let near = game.map().grid().neighbours(tile).next().unwrap_or(tile);
            Command::SetEdge(
                tile,
                near,
                pick(rng, &[None, Some("wall"), Some("cliff")]).map(Into::into),
            )
        }
        _ => rich_command(game, rng),
    }
}

/// What a program can do to a game.
#[derive(Clone, Debug)]
enum Act {
    Apply(Command),
    Remove(UnitId),
    Replace(UnitId, Unit),
    Ally(&'static [&'static str]),
}

impl Act {
    fn any(game: &Game, rng: &mut Rng) -> Self {
        let id = any_unit(game, rng);
        let unit = game.unit(id).unwrap().clone();
        let is_spare = team(game, US).iter().any(|&own| own != id && game.carrier(own).is_none());
        match rng.u8(..100) {
            0 if is_spare => Self::Remove(id),
            1 if is_spare => Self::Replace(id, unit.with_team(pick(rng, &[US, "Rival"]))),
            2 => Self::Replace(id, unit.with_speed(rng.u32(1..4)).with_capacity(rng.u32(..3), &[])),
            3 => Self::Ally(pick(rng, &[&[US, "Ally"][..], &["Ally"]])),
            _ => Self::Apply(any_command(game, rng)),
        }
    }

    fn on(&self, game: &mut Game) -> Result<Vec<Event>, Refusal> {
        match self.clone() {
            Self::Apply(command) => game.apply(command),
            Self::Remove(id) => game.remove_unit(id).map(|_| game.take_events()),
            Self::Replace(id, unit) => game.replace_unit(id, unit),
            Self::Ally(teams) => game.set_alliance(teams),
        }
    }

    /// Its commands, with those of its batches.
    fn commands(&self) -> Vec<Command> {
        match self {
            Self::Apply(Command::Batch(all)) => {
                all.iter().flat_map(|it| Self::Apply(it.clone()).commands()).collect()
            }
            Self::Apply(command) => vec![command.clone()],
            _ => Vec::new(),
        }
    }
}

fn is_order(command: &Command) -> bool {
    let name = format!("{command:?}");
    ["Go", "Cross", "Follow", "Stop", "Hold", "Explore"].iter().any(|kind| name.starts_with(kind))
}

fn routes(game: &Game, units: Vec<UnitId>) -> BTreeMap<UnitId, Route> {
    units.into_iter().filter_map(|id| Some((id, game.route(id)?))).collect()
}

fn everybody_is_where_it_may_be(game: &Game) {
    assert!(random::has_room_for_all(game));
    for (id, unit) in game.units() {
        let ground = game.map().tile_type(unit.at()).unwrap().name();
        let can_stand = game.map().terrain().cost(unit.movement(), ground).unwrap().is_some();
        match game.carrier(id) {
            Some(carrier) => assert_eq!(game.unit(carrier).unwrap().at(), unit.at()),
            None => assert!(can_stand && game.units_at(unit.at()).contains(&id)),
        }
        assert!(game.cargo(id).count() <= unit.capacity() as usize);
        assert!(std::iter::successors(Some(id), |&id| game.carrier(id)).nth(99).is_none());
    }
}

fn nobody_overspends_or_is_told_of_twice(before: &Game, events: &[Event]) {
    let mut left: BTreeMap<_, _> =
        ids(before).into_iter().map(|id| (id, exact(before.points_left(id)))).collect();
    let mut told = BTreeSet::new();
    for event in events {
        match *event {
            Event::Stepped { unit, spent, .. } | Event::Paid { unit, spent, .. } => {
                left.insert(
                    unit,
                    left[&unit].checked_sub(exact(spent)).expect("it has the points"),
                );
            }
            Event::Delayed { unit, .. } | Event::Rerouted { unit, .. } => {
                assert!(told.insert(unit))
            }
            _ => {}
        }
    }
}

fn steps_of(id: UnitId, events: &[Event]) -> Vec<Tile> {
    let step = |event: &Event| match *event {
        Event::Stepped { unit, to, .. } if unit == id => Some(to),
        _ => None,
    };
    events.iter().filter_map(step).collect()
}

/// Each line that is solid for the turn is walked as drawn, unless its unit is told otherwise or
/// something has happened that can spoil a line.
fn lines_come_true(before: &Game, after: &Game, events: &[Event], followers: &BTreeSet<UnitId>) {
    let mut is_calm = !before.rules().fog;
    for event in events {
        match *event {
            Event::Stepped { unit, .. } => is_calm &= before.are_allied(unit, team(before, US)[0]),
            Event::Ordered { .. } => is_calm = false,
            _ => {}
        }
    }
    let lines = routes(before, ids(before));
    is_calm &= lines
        .iter()
        .all(|(id, line)| !followers.contains(id) && line.known_steps() == line.steps().len());
    for (id, line) in routes(before, team(before, US)).into_iter().filter(|_| is_calm) {
        let due = line.steps().iter().filter(|step| step.turn == Some(1)).map(|step| step.at);
        let has_boarded =
            |event: &Event| matches!(*event, Event::Boarded { unit, .. } if unit == id);
        let is_carried_off = |event: &Event| matches!(*event, Event::Delayed { unit, cause: marchland::Cause::Aboard, .. } if unit == id);
        if events.iter().any(is_carried_off) {
            continue;
        }
        if line.turns().is_some()
            && (before.carrier(id).is_some() || events.iter().any(has_boarded))
        {
            // The steps of a ride are its carrier's.
            let end = due.clone().next_back().unwrap_or(line.start());
            let is_there = after.unit(id).unwrap().at() == end;
            assert!(
                is_there || steps_of(id, events) == due.collect::<Vec<_>>(),
                "{id:?} {events:?}"
            );
        } else if line.turns().is_some() {
            assert_eq!(steps_of(id, events), due.collect::<Vec<_>>(), "{id:?} {events:?}");
        }
    }
}

/// Follows the paths that units have been given, and holds their steps to them.
#[derive(Default)]
struct Paths(BTreeMap<UnitId, VecDeque<Tile>>);

impl Paths {
    fn follow(&mut self, act: &Act, events: &[Event], game: &Game) {
        match act {
            Act::Apply(Command::Follow(id, path)) => {
                _ = self.0.insert(*id, path.iter().copied().collect())
            }
            Act::Apply(Command::Go(id, _) | Command::GoNear(id, ..) | Command::Explore(id)) => {
                _ = self.0.remove(id)
            }
            Act::Apply(Command::GoTogether(..) | Command::Cross(_) | Command::Batch(_)) => {
                self.0.clear()
            }
            _ => {}
        }
        self.0.retain(|&id, _| game.unit(id).is_some() && !game.is_computer(id));
        for (&id, path) in &mut self.0 {
            for step in steps_of(id, events) {
                assert!(path.pop_front().is_none_or(|due| due == step), "{id:?} has left its path");
            }
        }
        self.0.retain(|&id, _| game.destination(id).is_some());
    }
}

fn previews_are_what_is_ordered(
    previews: Vec<(UnitId, Route)>,
    act: &Act,
    before: &Game,
    game: &Game,
) {
    for (id, preview) in previews {
        let is_waypoint = matches!(act, Act::Apply(Command::GoOn(..) | Command::GoOnNextTurn(..)));
        if preview.outcome() != Outcome::NoRoute {
            assert_eq!(game.route(id), Some(preview));
        } else if is_waypoint {
            assert_eq!(game.route(id), before.route(id));
        }
    }
}

/// The game with other ground and some lurking units wherever no team has looked.
struct Twin {
    game: Game,
    tiles: Vec<Tile>,
}

impl Twin {
    fn has_been_seen(game: &Game, tile: Tile) -> bool {
        let teams = [US, "Rival", "Ally"]
            .into_iter()
            .filter_map(|team| Some((team, game.view(team).ok()?)));
        teams.into_iter().any(|(team, view)| {
            game.is_in_sight(team, tile) || !game.rules().map_known && view.map().is_known(tile)
        })
    }

    fn of(game: &Game, rng: &mut Rng) -> Self {
        let mut tiles: Vec<Tile> = (0..4).map(|_| any_tile(game, rng).into()).collect();
        // Everybody hears of a flag that is taken.
        let has_flag = |tile| game.flags().iter().any(|flag| flag.at() == tile);
        tiles.retain(|&tile| !Self::has_been_seen(game, tile) && !has_flag(tile));
        let mut game = game.clone();
        for &tile in &tiles {
            // A tile that is not seen itself can still hide others.
            if !game.rules().map_known && game.map().tile_type(tile).unwrap().name() != "c" {
                game.apply(Command::SetTiles(vec![tile], pick(rng, &["a", "d", "shut"]).into()))
                    .ok();
            }
            game.add_unit(Unit::new("Lurker", tile).with_team("Lurkers")).ok();
        }
        game.take_events();
        Self { game, tiles }
    }

    /// Plays on beside the game. False once the two may differ in what our team knows.
    fn follows(&mut self, act: &Act, game: &Game, events: &Result<Vec<Event>, Refusal>) -> bool {
        let own = act.on(&mut self.game);
        let finds_lurker = |event: &Event| matches!(event, Event::Sighted { by, unit, .. } if by != "Lurkers" && game.unit(*unit).is_none());
        let is_found = self
            .tiles
            .iter()
            .any(|&tile| Self::has_been_seen(game, tile) || Self::has_been_seen(&self.game, tile));
        // What a program does by force depends on the whole board.
        let is_forced = own.is_ok() != events.is_ok() && !act.commands().iter().all(is_order);
        if is_found || is_forced || own.iter().flatten().any(finds_lurker) {
            return false;
        }
        let heard = |game: &Game, events: &Result<Vec<Event>, Refusal>| {
            events.as_ref().ok().map(|events| game.events_seen_by(US, events))
        };
        assert_eq!(heard(game, events), heard(&self.game, &own));
        true
    }
}

/// All that our team can ask, with previews of any command.
fn answers(game: &Game, asked: &Game, mut rng: Rng) -> String {
    let id = pick(&mut rng, &team(game, US));
    let order = any_order(game, id, &mut rng);
    let other = Some(rich_command(game, &mut rng)).filter(|command| !is_order(command));
    let batch = [order.clone(), other.unwrap_or(Command::NextTurn), any_order(game, id, &mut rng)];
    let previews = [order, Command::Batch(batch.into())].map(|it| asked.preview_order(&it));
    let lines = routes(asked, team(game, US));
    format!(
        "{previews:?} {lines:?} {:?} {:?} {}",
        asked.reach(id),
        asked.arrivals(id, 9),
        asked.view(US).unwrap().to_ron()
    )
}

/// The game with other orders for the rivals.
fn with_other_secrets(game: &Game, rng: &mut Rng) -> Game {
    let mut other = game.clone();
    for id in ids(game).into_iter().filter(|&id| !game.are_allied(id, team(game, US)[0])) {
        other.apply(Command::Go(id, any_tile(game, rng).into())).ok();
    }
    other
}

#[derive(Debug, Default)]
struct Counts {
    boardings: usize,
    nested: usize,
    voyages: usize,
    crossings: usize,
    twin_turns: usize,
}

fn play(rng: &mut Rng, counts: &mut Counts, story: &mut Vec<Act>, last_save: &mut String) {
    let mut game = any_game(rng);
    let mut resumed = game.clone();
    let mut twin: Option<Twin> = None;
    let mut paths = Paths::default();
    let mut followers = BTreeSet::new();
    game.keep_history();
    for _ in 0..40 {
        *last_save = game.to_ron();
        if rng.u8(..4) == 0 {
            resumed = Game::from_ron(last_save).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(routes(&resumed, ids(&game)), routes(&game, ids(&game)));
        }
        if game.rules().fog {
            let twin = twin.get_or_insert_with(|| Twin::of(&game, rng));
            let other = with_other_secrets(&twin.game, rng);
            assert_eq!(answers(&game, &game, rng.clone()), answers(&game, &other, rng.clone()));
        }

        let before = game.clone();
        let act = Act::any(&game, rng);
        story.push(act.clone());
        let commands = act.commands();
        let result = act.on(&mut game);
        assert_eq!(act.on(&mut resumed), result);
        let after = game.to_ron();
        assert_eq!(resumed.to_ron(), after);
        twin.take_if(|twin| !twin.follows(&act, &game, &result));
        let Ok(events) = result else {
            assert_eq!(&after, last_save);
            continue;
        };

        counts.crossings += usize::from(matches!(act, Act::Apply(Command::Cross(_))));
        everybody_is_where_it_may_be(&game);
        paths.follow(&act, &events, &game);
        followers.extend(
            commands
                .iter()
                .filter_map(|it| if let Command::GoNear(id, ..) = it { Some(*id) } else { None }),
        );
        match &act {
            Act::Apply(command) if commands.iter().all(is_order) => {
                previews_are_what_is_ordered(
                    before.preview_order(command).unwrap(),
                    &act,
                    &before,
                    &game,
                );
            }
            Act::Apply(Command::NextTurn) => {
                nobody_overspends_or_is_told_of_twice(&before, &events);
                lines_come_true(&before, &game, &events, &followers);
                counts.twin_turns +=
                    usize::from(twin.as_ref().is_some_and(|it| !it.tiles.is_empty()));
            }
            Act::Apply(Command::TeamTurn(_) | Command::MoveNow(_)) => {
                nobody_overspends_or_is_told_of_twice(&before, &events);
            }
            _ => {}
        }
        if &after != last_save && game.apply(Command::Undo).is_ok() {
            assert_eq!(&game.to_ron(), last_save);
            game.apply(Command::Redo).unwrap();
            assert_eq!(game.to_ron(), after);
        }
        for event in events {
            let Event::Boarded { unit, .. } = event else { continue };
            counts.boardings += 1;
            counts.nested += usize::from(game.cargo(unit).count() > 0);
            counts.voyages += usize::from(game.destination(unit).is_some());
        }
    }
}

#[test]
fn every_command_holds_with_every_rule_through_saves_and_in_a_twin_world() {
    let mut counts = Counts::default();
    for (seed, mut rng) in seeds(300) {
        let mut story = Vec::new();
        let mut last_save = String::new();
        let game = std::panic::AssertUnwindSafe(|| {
            play(&mut rng, &mut counts, &mut story, &mut last_save)
        });
        let is_sound = std::panic::catch_unwind(game).is_ok();
        assert!(is_sound, "seed {seed}, at or after the last of {story:?} in {last_save}");
    }
    println!("{counts:?}");
    assert!(
        counts.boardings > 200
            && counts.nested.min(counts.voyages).min(counts.crossings).min(counts.twin_turns) > 10
    );
}
