//! Reads what a scenario may add to its map and teams: links, alliances, meetings and extra costs.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;

use super::scenario::RawScenario;
use crate::{
    MeetingRule,
    files::error::MOST_WARNINGS,
    files::{FileError, Source, source::Raw},
    rules::{Map, Points},
    turns::{Game, Whom},
};

#[derive(Deserialize)]
#[serde(rename = "Link", deny_unknown_fields, bound = "'de: 'a")]
struct RawLink<'a> {
    from: Raw<'a>,
    to: Raw<'a>,
    cost: Option<Raw<'a>>,
    #[serde(default)]
    one_way: bool,
    team: Option<Raw<'a>>,
    movement: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "ExtraCost", deny_unknown_fields, bound = "'de: 'a")]
struct RawExtraCost<'a> {
    cost: Option<Raw<'a>>,
    #[serde(default)]
    shut: bool,
    tiles: Vec<Raw<'a>>,
}

impl Source {
    pub(super) fn lay_link(&self, map: &mut Map, raw: Raw) -> Result<(), FileError> {
        let link: RawLink = self.value(raw)?;
        let [from, to] = [link.from, link.to].map(|end| self.tile_on(map.grid(), end));
        let from = from?;
        let to = to?;
        let price =
            link.cost.map_or(Ok(Points::whole(1)), |cost| self.points(cost, Points::positive))?;
        for (from, to) in
            [(from, to), (to, from)].into_iter().take(if link.one_way { 1 } else { 2 })
        {
            if map.link_table().price(from, to).is_some() {
                let cause = format!(
                    "the link from {from} to {to} is given twice; a link leads both ways unless it is `one_way: true`"
                );
                return Err(self.fault(raw.0, cause));
            }
            self.blame(raw, map.set_link(from, to, Some(price)))?;
            let movement: Vec<String> = self.optional(link.movement)?.unwrap_or_default();
            let team: Option<String> = self.optional(link.team)?;
            let limited = map.limit_link(from, to, team.as_deref(), &movement);
            self.blame(link.movement.unwrap_or(raw), limited)?;
        }
        Ok(())
    }

    /// An error for each link that is limited to a team that the scenario does not have.
    pub(in crate::files) fn links_of_no_team(
        &self,
        game: &Game,
        file: &RawScenario,
    ) -> Result<Vec<FileError>, FileError> {
        let mut errors = Vec::new();
        for &link in &file.links {
            let Some(team) = self.value::<RawLink>(link)?.team else { continue };
            let name: String = self.value(team)?;
            errors.extend(self.blame(team, game.team_named(&name)).err());
            if errors.len() == MOST_WARNINGS {
                break;
            }
        }
        Ok(errors)
    }

    pub(super) fn form_alliances(
        &self,
        game: &mut Game,
        alliances: &[Vec<Raw>],
    ) -> Result<(), FileError> {
        let mut seen = HashSet::new();
        for alliance in alliances {
            let member =
                |&name| Ok(self.name_once(name, &mut seen, |name| game.team_named(name))?.1);
            let members =
                alliance.iter().map(member).collect::<Result<BTreeSet<_>, FileError>>()?;
            game.ally(members);
        }
        Ok(())
    }

    pub(in crate::files) fn set_meetings(
        &self,
        game: &mut Game,
        meetings: &[Raw],
    ) -> Result<(), FileError> {
        let mut rules = Vec::new();
        for &raw in meetings {
            let rule: MeetingRule = self.value(raw)?;
            self.blame(raw, rule.check())?;
            rules.push(rule);
        }
        self.blame(meetings.last().copied().unwrap_or(self.whole()), game.put_meetings(rules))
    }

    pub(super) fn check_names_in_meetings(
        &self,
        game: &Game,
        meetings: &[Raw],
    ) -> Result<(), FileError> {
        for (&raw, rule) in meetings.iter().zip(game.meetings()) {
            rule.names().try_for_each(|name| self.blame(raw, game.check_team_or_layer(name)))?;
        }
        Ok(())
    }

    pub(super) fn add_extra_costs(
        &self,
        game: &mut Game,
        whom: Whom,
        list: Raw,
    ) -> Result<(), FileError> {
        let mut costs = Vec::new();
        for raw in self.value::<Vec<Raw>>(list)? {
            let entry: RawExtraCost = self.value(raw)?;
            if entry.cost.is_some() == entry.shut {
                return Err(self.fault(raw.0, "give these tiles either a `cost` or `shut: true`"));
            }
            let cost = entry.cost.map(|cost| self.points(cost, Ok)).transpose()?;
            for tile in entry.tiles {
                costs.push((self.tile_on(game.map().grid(), tile)?, cost));
            }
        }
        self.blame(list, game.set_extra_costs(whom, &costs)).map(drop)
    }
}
