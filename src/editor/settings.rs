//! The panels that set a unit's properties and the scenario's rules.

use bevy::prelude::*;

use super::history;
use crate::{
    Diagonal, Event, Game, OtherUnits, Points, Refusal, Rules, Scenario, Shortfall, Unit, UnitId,
    Unreachable, WhenBlocked,
    app::{
        team_color,
        ui::{Dialog, Does, Notices, Page, Widget, after, sentence, theme},
    },
    plugins::{Board, Selected},
    state::PLAYER,
};

const RIVAL: &str = "Rival";

fn edit(world: &mut World, change: impl FnOnce(&mut Game) -> Result<Vec<Event>, Refusal>) {
    let warnings: Vec<_> = match world.resource_mut::<Board>().edit(change) {
        Ok(events) => events
            .iter()
            .filter_map(|event| crate::turns::news(world.resource::<Board>(), event))
            .collect(),
        Err(refusal) => vec![sentence(&refusal)],
    };
    warnings.into_iter().for_each(|warning| world.resource_mut::<Notices>().warn(warning));
}

fn setting(label: &str, value: impl ToString, does: Does) -> Widget {
    let value = Widget::line(value.to_string())
        .size(12.0)
        .color(theme::GOLD)
        .styled(|node| (node.max_width, node.overflow) = (percent(65), Overflow::clip_x()));
    Widget::row([Widget::line(label).size(12.0).grow(), value])
        .pressable(does)
        .card(theme::BUTTON, 7.0, 0.0)
        .height(26.0)
}

/// A setting whose value is typed into a dialog.
fn typed(
    label: &'static str,
    value: String,
    of: impl std::fmt::Debug,
    take: impl Fn(&mut World, &str) + Clone + Send + Sync + 'static,
) -> Widget {
    let shown = value.clone();
    setting(
        label,
        shown,
        Does::new(format!("{label} {of:?}"), move |world| {
            let take = take.clone();
            let done = Does::new("", move |world| {
                let text = world.resource::<Dialog>().typed.trim().to_owned();
                take(world, &text);
            });
            world.resource_mut::<Dialog>().ask(
                Page::new(label).choice("Done", done).noted("Cancel", "Esc", Does::nothing()),
                &value,
            );
        }),
    )
}

fn change_unit(
    world: &mut World,
    id: UnitId,
    change: impl FnOnce(&Game, Unit) -> Result<Unit, Refusal>,
) {
    edit(world, |game| {
        let unit = change(game, game.known(id)?.unit.clone())?;
        let founds_rival = unit.team() == RIVAL && !game.teams().any(|team| team.1 == RIVAL);
        let events = game.replace_unit(id, unit)?;
        if founds_rival {
            game.set_computer(RIVAL, true)?;
        }
        Ok(events)
    });
}

pub(super) fn remove_selected() -> Does {
    Does::new("remove", |world| {
        if let Some(id) =
            world.resource::<Selected>().0.and_then(|piece| world.resource::<Board>().id(piece))
        {
            edit(world, |game| game.remove_unit(id).map(|_| Vec::new()));
        }
    })
}

pub(super) fn unit(game: &Game, id: UnitId) -> Option<Vec<Widget>> {
    let unit = game.unit(id)?;
    let cycle = |name: &str, change: fn(&Game, Unit) -> Unit| {
        Does::new(format!("{name} {id:?}"), move |world| {
            change_unit(world, id, |game, unit| Ok(change(game, unit)))
        })
    };
    let rename = move |world: &mut World, name: &str| {
        change_unit(world, id, |game, unit| match game.unit_named(name) {
            Ok(other) if other != id => Err(Refusal::NameTaken(name.into())),
            _ => Ok(Unit { name: name.into(), ..unit }),
        });
    };
    let respeed = move |world: &mut World, speed: &str| {
        change_unit(world, id, |_, unit| Ok(unit.with_speed(speed.parse::<Points>()?)))
    };
    let reteam = move |world: &mut World, team: &str| {
        change_unit(world, id, |_, unit| Ok(unit.with_team(team)))
    };
    let hand_over = Does::new(format!("computer {id:?}"), move |world| {
        edit(world, |game| {
            game.set_computer(&game.known(id)?.unit.team.clone(), !game.is_computer(id))
                .map(|()| Vec::new())
        });
    });
    Some(vec![
        Widget::heading("Selected unit")
            .color(team_color(game, unit.team()).lighter(0.3))
            .height(16.0),
        typed("Name", unit.name().into(), id, rename),
        typed("Speed", unit.speed().to_string(), id, respeed),
        setting("Movement", unit.movement(), cycle("movement", next_movement)),
        setting("Team", unit.team(), cycle("team", next_team)),
        typed("Another team…", String::new(), id, reteam),
        setting(
            "Played by",
            if game.is_computer(id) { "the computer" } else { "the player" },
            hand_over,
        ),
        Widget::button("Remove", remove_selected()),
    ])
}

/// The next movement type that can stand where the unit does.
fn next_movement(game: &Game, unit: Unit) -> Unit {
    let (terrain, ground) =
        (game.map().terrain(), game.map().tile_type(unit.at()).map_or("", |ground| ground.name()));
    let able: Vec<_> = terrain
        .movement_names()
        .filter(|name| matches!(terrain.cost(name, ground), Ok(Some(_))))
        .collect();
    let next = after(&able, &unit.movement()).to_owned();
    unit.with_movement(&next)
}

fn next_team(game: &Game, unit: Unit) -> Unit {
    let others = game.teams().map(|team| team.1).filter(|team| ![PLAYER, RIVAL].contains(team));
    let next = after(&[PLAYER, RIVAL].into_iter().chain(others).collect::<Vec<_>>(), &unit.team())
        .to_owned();
    unit.with_team(&next)
}

/// A rule that steps to the next of its `choices` which the units as they stand allow.
fn rule<T: Copy + PartialEq + std::fmt::Debug + Send + Sync + 'static>(
    game: &Game,
    label: &str,
    field: fn(&mut Rules) -> &mut T,
    choices: &'static [T],
) -> Widget {
    let step = Does::new(label, move |world| {
        edit(world, |game| {
            let mut rules = *game.rules();
            *field(&mut rules) = after(choices, field(&mut rules));
            game.set_rules(rules)
        });
    });
    setting(label, format!("{:?}", field(&mut game.rules().clone())), step)
}

pub(super) fn rules(game: &Game, scenario: &Scenario) -> Vec<Widget> {
    use OtherUnits::{Block, PassAll, PassFriends, Stack};
    let rename = |world: &mut World, name: &str| match name {
        "" => world.resource_mut::<Notices>().warn(sentence(&Refusal::EmptyName)),
        _ => history::record(world, |scenario| scenario.name = name.into()),
    };
    let set_par = |world: &mut World, par: &str| match par.parse() {
        Err(_) if !par.is_empty() => {
            world.resource_mut::<Notices>().warn("Par is a whole number of turns, or nothing.")
        }
        par => history::record(world, |scenario| scenario.par = par.ok()),
    };
    let brief = |world: &mut World, text: &str| {
        history::record(world, |scenario| scenario.briefing = text.into())
    };
    vec![
        rule(
            game,
            "Shortfall",
            |rules| &mut rules.shortfall,
            &[Shortfall::Enter, Shortfall::Carry, Shortfall::Wait],
        ),
        rule(game, "Diagonal", |rules| &mut rules.diagonal, &[Diagonal::One, Diagonal::Euclidean]),
        rule(game, "Cut corners", |rules| &mut rules.cut_corners, &[true, false]),
        rule(
            game,
            "Other units",
            |rules| &mut rules.other_units,
            &[PassFriends, PassAll, Block, Stack],
        ),
        rule(game, "Zone of control", |rules| &mut rules.zone_of_control, &[true, false]),
        rule(
            game,
            "When blocked",
            |rules| &mut rules.when_blocked,
            &[WhenBlocked::Reroute, WhenBlocked::Halt],
        ),
        rule(
            game,
            "Unreachable",
            |rules| &mut rules.unreachable,
            &[Unreachable::Cancel, Unreachable::Approach],
        ),
        Widget::heading("Scenario").styled(|node| node.margin = UiRect::top(px(6))),
        typed("Name", scenario.name().into(), (), rename),
        typed("Briefing", scenario.briefing().into(), (), brief),
        typed("Par", scenario.par().map_or(String::new(), |par| par.to_string()), (), set_par),
    ]
}
