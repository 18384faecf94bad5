//! The questions of a 4X game's AI, beside the `pathfinding` crate's Dijkstra, which knows nothing of
//! turns or units.

use fastrand::Rng;
use marchland::{
    Command, Game, Grid, HexLayout, Layout, MeetingRule, Rules, Scenario, Tile, Unit, UnitId, Whom,
    Wrap,
};

use crate::{
    baseline::Baseline,
    measure::{race, timed},
};

const CIVILIZATIONS: [&str; 6] = ["Amber", "Blue", "Coral", "Dun", "Ebony", "Fawn"];
const UNITS: usize = 30;
/// How far a civilization's units stand from its capital, and how far its borders reach.
const ROAMING: u32 = 14;
const BORDERS: u32 = 4;
const TARGETS: usize = 20;
const FLOOD_TURNS: u64 = 15;
const TURNS: usize = 8;
const HEXES: Layout = Layout::Hex(HexLayout::OddRows);

struct World {
    game: Game,
    baseline: Baseline,
    /// The largest land.
    land: Vec<Tile>,
    capitals: Vec<Tile>,
}

impl World {
    fn new(width: usize, height: usize, layout: Layout) -> Self {
        let grid = Grid::new(width, height, layout, Wrap::Off).unwrap();
        let generated = Scenario::generate(grid, 1).unwrap().into_game();
        let mut rules = Rules::default();
        rules.zone_of_control = true;
        let mut game = Game::new(generated.map().clone(), rules);
        let scout = game.add_unit(Unit::new("Scout", generated.flags()[0].at())).unwrap();
        let mut land: Vec<_> = game.arrivals(scout, u64::MAX).into_keys().collect();
        game.remove_unit(scout).unwrap();
        Rng::with_seed(1).shuffle(&mut land);

        let mut capitals = vec![land[0]];
        while capitals.len() < CIVILIZATIONS.len() {
            let apart = |tile: &&Tile| capitals.iter().map(|&it| grid.distance(it, **tile)).min();
            capitals.push(*land[..50].iter().max_by_key(apart).unwrap());
        }
        for (team, &capital) in CIVILIZATIONS.into_iter().zip(&capitals) {
            let near = land.iter().filter(|&&tile| grid.distance(capital, tile) <= ROAMING);
            let added =
                near.filter_map(|&at| game.add_unit(Unit::new("Unit", at).with_team(team)).ok());
            assert_eq!(added.take(UNITS).count(), UNITS);
        }
        Self { baseline: Baseline::new(&game), game, land, capitals }
    }

    /// Opens the borders, and lifts the zones, between 20 of the 30 pairs.
    fn at_peace(mut self) -> Self {
        let pairs = CIVILIZATIONS.iter().flat_map(|a| CIVILIZATIONS.iter().map(move |b| (a, b)));
        let peace = |(a, b): (&&str, &&str)| {
            MeetingRule::default().mover(a).meets(b).pass(true).zone(false)
        };
        let meetings = pairs.filter(|(a, b)| a != b).take(20).map(peace).collect();
        self.game.apply(Command::SetMeetings(meetings)).unwrap();
        self
    }

    fn with_closed_borders(mut self) -> Self {
        let grid = *self.game.map().grid();
        for (team, &own) in CIVILIZATIONS.into_iter().zip(&self.capitals) {
            let others = self.capitals.iter().filter(|&&capital| capital != own);
            let shut =
                others.flat_map(|&it| grid.tiles_within(it, BORDERS)).map(|tile| (tile, None));
            self.game
                .apply(Command::SetExtraCosts(Whom::Team(team.into()), shut.collect()))
                .unwrap();
        }
        self
    }

    fn in_fog(mut self) -> Self {
        let mut rules = *self.game.rules();
        rules.fog = true;
        self.game.set_rules(rules).unwrap();
        self
    }

    /// Each unit, where it stands, and some tiles of the land.
    fn questions(&self, rng: &mut Rng) -> Vec<(UnitId, Tile, Vec<Tile>)> {
        let mut targets =
            || (0..TARGETS).map(|_| self.land[rng.usize(..self.land.len())]).collect();
        self.game.units().map(|(id, unit)| (id, unit.at(), targets())).collect()
    }

    fn floods(&self) -> [f64; 2] {
        let game = &self.game;
        let sized = |(id, unit): (_, &Unit)| (id, unit.at(), game.arrivals(id, FLOOD_TURNS).len());
        let floods = game.units().map(sized).collect::<Vec<_>>().repeat(10);
        race(
            &floods,
            [
                &mut |&(_, at, tiles)| {
                    assert_eq!(self.baseline.flood(at).take(tiles).count(), tiles)
                },
                &mut |&(id, _, tiles)| assert_eq!(game.arrivals(id, FLOOD_TURNS).len(), tiles),
            ],
        )
    }

    fn targets(&self) -> [f64; 2] {
        let mut rng = Rng::with_seed(2);
        let questions: Vec<_> = (0..TURNS).flat_map(|_| self.questions(&mut rng)).collect();
        race(
            &questions,
            [&mut |(_, at, targets)| self.baseline.find_all(*at, targets), &mut |(
                id,
                _,
                targets,
            )| {
                assert_eq!(self.game.turns_to(*id, targets, 0).len(), TARGETS)
            }],
        )
    }

    /// Every unit asks for its targets and is sent to the nearest, turn after turn.
    fn turns(mut self) -> [f64; 2] {
        let mut rng = Rng::with_seed(2);
        let mut totals = [0.0; 2];
        for _ in 0..TURNS {
            let questions = self.questions(&mut rng);
            let Self { game, baseline, .. } = &mut self;
            let [theirs, ours] = race(
                &questions,
                [&mut |(_, at, targets)| baseline.find_all(*at, targets), &mut |(
                    id,
                    _,
                    targets,
                )| {
                    let turns = game.turns_to(*id, targets, 0).into_iter().zip(targets);
                    if let Some((_, &to)) = turns.filter(|it| it.0.is_some()).min() {
                        game.apply(Command::Go(*id, to)).unwrap();
                    }
                }],
            );
            totals = [totals[0] + theirs, totals[1] + ours];
            game.apply(Command::NextTurn).unwrap();
        }
        totals
    }

    /// How many times as fast the questions are answered on every core as on one.
    fn speed_up(&self, threads: usize) -> f64 {
        let mut rng = Rng::with_seed(2);
        let questions: Vec<_> = (0..5 * TURNS).flat_map(|_| self.questions(&mut rng)).collect();
        let [one, all] = [1, threads].map(|threads| {
            let ask = |share: &[(_, _, Vec<_>)]| {
                share.iter().for_each(|(id, _, targets)| drop(self.game.turns_to(*id, targets, 0)));
            };
            let shares = questions.chunks(questions.len().div_ceil(threads));
            timed(|| {
                std::thread::scope(|scope| shares.for_each(|it| drop(scope.spawn(move || ask(it)))))
            })
            .1
        });
        one / all
    }
}

pub fn run() {
    let at_war = || World::new(100, 60, HEXES);
    let settled = || at_war().at_peace().with_closed_borders();
    println!("\n| work | baseline, s | over the baseline |");
    let report = |name, [theirs, ours]: [f64; 2]| {
        println!("| {name} | {theirs:.2} | {:.2} |", ours / theirs)
    };
    report("`arrivals`, 100×60 hexes with zones", at_war().floods());
    report("the same, with 20 meetings", at_war().at_peace().floods());
    report("`arrivals`, 512×512 squares", World::new(512, 512, Layout::Square8).floods());
    report("20 targets, with zones, peace and closed borders", settled().targets());
    report("a turn of such questions and orders", settled().turns());
    report("the same in fog", settled().in_fog().turns());
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    println!(
        "\nOn {threads} threads the questions are answered {:.1}× as fast",
        settled().speed_up(threads)
    );
}
