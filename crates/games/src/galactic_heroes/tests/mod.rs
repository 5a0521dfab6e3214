//! A test for each rule and ruling, played on positions written as game files.

mod advanced;
mod basics;
mod encounters;
mod expert;
mod files;
mod loot;
mod playing;
mod scenarios;
mod sight;
mod walking;
mod whole_games;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind};

use super::actions::{Action, HeroDeed};
use super::bot::HeroesBot;
use super::facts::Fact;
use super::reason::Reason;
use super::state::{ChipLocation, GalacticHeroes, Hero, WhoseTurn, figure_at};
use crate::*;

const RED: Seat = 0;
const BLUE: Seat = 1;
/// Blue's hero when a test gives Blue none, far from everything.
const BYSTANDER: u32 = 40;
/// The first token that a test lays, or its first loot if it lays no token.
const TOKEN: PieceId = PieceId(101);

/// A position being written. Heroes are numbered from 1 in the order given.
#[derive(Default)]
struct Draft {
    top: String,
    squads: [String; 2],
    rest: String,
    heroes: u32,
}

/// A game in which chores are done at once, as asked.
#[derive(Clone)]
struct TestGame {
    game: GalacticHeroes,
    chores: Vec<Chore>,
    story: Vec<String>,
}

/// A face-down token far away keeps the game from ending.
fn table(top: &str) -> Draft {
    bare_table(top).token("down", 9000, 9000)
}

fn bare_table(top: &str) -> Draft {
    Draft { top: top.into(), ..Draft::default() }
}

fn id(figure: u32) -> PieceId {
    PieceId(figure)
}

#[track_caller]
fn assert_near(value: f64, wanted: f64) {
    assert!((value - wanted).abs() < 1e-6, "{value} is not {wanted}");
}

impl Draft {
    /// `kind` is the type, and then any more lines of the entry after a semicolon.
    fn hero(mut self, seat: Seat, kind: &str, x: i32, y: i32) -> Self {
        self.heroes += 1;
        let (kind, more) = kind.split_once(';').unwrap_or((kind, ""));
        let figure = self.heroes;
        let more = more.replace(';', "\n");
        self.squads[seat] +=
            &format!("[[player.hero]]\nfigure = {figure}\ntype = \"{kind}\"\nat = [{x}, {y}]\n{more}\n");
        self
    }

    fn red(self, kind: &str, x: i32, y: i32) -> Self {
        self.hero(RED, kind, x, y)
    }

    fn blue(self, kind: &str, x: i32, y: i32) -> Self {
        self.hero(BLUE, kind, x, y)
    }

    fn with(mut self, entry: &str) -> Self {
        self.rest += &format!("{}\n", entry.replace(';', "\n"));
        self
    }

    fn enemy(self, figure: u32, x: i32, y: i32) -> Self {
        self.with(&format!("[[enemy]];figure = {figure};at = [{x}, {y}]"))
    }

    fn token(self, face: &str, x: i32, y: i32) -> Self {
        self.with(&format!("[[token]];face = \"{face}\";at = [{x}, {y}]"))
    }

    fn loot(self, kind: &str, x: i32, y: i32) -> Self {
        self.with(&format!("[[loot]];type = \"{kind}\";at = [{x}, {y}]"))
    }

    /// Figure 70, or 71 for the second.
    fn vehicle(self, kind: &str, x: i32, y: i32, pilot: Option<u32>) -> Self {
        let figure = 70 + self.rest.matches("[[vehicle]]").count();
        let pilot = pilot.map(|pilot| format!(";pilot = {pilot}")).unwrap_or_default();
        self.with(&format!("[[vehicle]];figure = {figure};type = \"{kind}\";at = [{x}, {y}]{pilot}"))
    }

    fn setup(self) -> Setup {
        let Self { top, squads: [red, mut blue], rest, .. } = self;
        if blue.is_empty() {
            blue = format!("[[player.hero]]\nfigure = {BYSTANDER}\nat = [9000, 0]\n");
        }
        let text = format!(
            "rules = \"galactic-heroes\"\n{}\n[[player]]\n{red}[[player]]\n{blue}{rest}",
            top.replace(';', "\n")
        );
        registry::read(&text, &[], Purpose::Advise).unwrap()
    }

    fn advice(self) -> Advice {
        self.setup().advise().unwrap()
    }

    /// Red is about to play.
    fn start(self) -> TestGame {
        let mut bout = TestGame::of(&self.setup());
        while bout.game.turn == WhoseTurn::Opening {
            bout.input(Input::Verdict(0));
        }
        bout
    }
}

impl GalacticHeroes {
    fn plan(&self, strength: Strength, rng: &mut SeededRng) -> Option<Plan<Action>> {
        HeroesBot.plan(self, strength, None, rng)
    }

    fn hint_for(&self, piece: PieceId) -> Option<Plan<Action>> {
        HeroesBot.plan(self, Strength::Best, Some(piece), &mut SeededRng::seeded(0))
    }
}

impl TestGame {
    fn of(setup: &Setup) -> Self {
        let game = GalacticHeroes::start(serde_json::from_value(setup.config.clone()).unwrap(), setup);
        Self { game, chores: Vec::new(), story: Vec::new() }
    }

    fn happen(&mut self, facts: &[Fact]) -> &mut Self {
        for fact in facts {
            self.story.push(self.game.describe(fact).text);
            self.game.evolve(fact);
        }
        if let Awaiting::Chore(chore) = self.game.awaiting() {
            self.chores.push(chore.clone());
            self.input(chore.as_asked());
        }
        self
    }

    #[track_caller]
    fn input(&mut self, input: Input<Action>) -> &mut Self {
        self.game.request().admits(&input).unwrap();
        if let Input::Act(action) = &input {
            self.game.check(action).unwrap();
        }
        self.happen(&self.game.resolve(input))
    }

    #[track_caller]
    fn act(&mut self, action: Action) -> &mut Self {
        self.input(Input::Act(action))
    }

    #[track_caller]
    fn does(&mut self, hero: u32, deed: HeroDeed) -> &mut Self {
        self.act(Action::Do { hero: id(hero), deed })
    }

    fn moved(&self, piece: u32, x: i32, y: i32) -> Piece {
        Piece { at: Spot::on_table(x.into(), y.into()), ..self.game.piece(id(piece)).unwrap().clone() }
    }

    #[track_caller]
    fn walk(&mut self, figure: u32, x: i32, y: i32) -> &mut Self {
        self.act(Action::Move(self.moved(figure, x, y)))
    }

    #[track_caller]
    fn reveal(&mut self, face: Face) -> &mut Self {
        let Awaiting::Reveal(reveal) = self.game.awaiting() else { panic!("no token is being turned") };
        self.input(Input::Revealed { piece: reveal.pieces[0], face })
    }

    #[track_caller]
    fn roll(&mut self, faces: &[&[u16]]) -> &mut Self {
        self.input(Input::Rolled(faces.iter().map(|faces| faces.to_vec()).collect()))
    }

    /// Whoever is rolling to act succeeds.
    #[track_caller]
    fn succeed(&mut self) -> &mut Self {
        self.input(Input::Verdict(0))
    }

    #[track_caller]
    fn fail(&mut self) -> &mut Self {
        self.input(Input::Verdict(1))
    }

    /// Passes until the enemies have something to roll, or the next round begins.
    fn end_round(&mut self) -> &mut Self {
        let round = self.game.round;
        while self.game.round == round && self.game.seat_in_turn().is_some() {
            self.act(Action::EndTurn);
        }
        self
    }

    #[track_caller]
    fn correct(&mut self, piece: Option<PieceId>, label: &str) -> &mut Self {
        let correction = self.game.corrections(piece).into_iter().find(|correction| correction.label == label);
        self.happen(&correction.unwrap().facts)
    }

    fn can(&self, hero: u32, deed: HeroDeed) -> bool {
        self.why_not(hero, deed).is_none()
    }

    fn why_not(&self, hero: u32, deed: HeroDeed) -> Option<Reason> {
        self.game.check(&Action::Do { hero: id(hero), deed }).err()
    }

    fn can_walk(&self, figure: u32, x: i32, y: i32) -> bool {
        self.why_not_walk(figure, x, y).is_none()
    }

    fn why_not_walk(&self, figure: u32, x: i32, y: i32) -> Option<Reason> {
        self.game.check(&Action::Move(self.moved(figure, x, y))).err()
    }

    fn hero(&self, figure: u32) -> &Hero {
        self.game.hero(id(figure)).unwrap()
    }

    fn scores(&self) -> [i32; 2] {
        [RED, BLUE].map(|seat| self.game.score(seat))
    }

    fn place_of(&self, chip: PieceId) -> ChipLocation {
        self.game.chip(chip).unwrap().place
    }

    /// Each side's dice, and whether it may reroll, in the roll that is under way.
    fn pools(&self) -> Vec<(u8, bool)> {
        self.game.trial().unwrap().sides.iter().map(|side| (side.dice, side.reroll)).collect()
    }

    fn odds(&self, hero: u32, deed: HeroDeed) -> f64 {
        self.game.odds_of(self.hero(hero), deed).unwrap()
    }

    fn offers(&self) -> (Seat, Vec<Offer<Action>>) {
        let Awaiting::Decide { seat, offers } = self.game.awaiting() else { panic!("nobody is choosing") };
        (seat, offers)
    }

    fn told(&self, words: &str) -> bool {
        self.story.iter().any(|sentence| sentence.contains(words))
    }
}
