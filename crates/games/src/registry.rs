//! The one list of games.

use serde::Deserialize;
use toml::Spanned;

use tablesight_core::geometry::board::PlacedBoard;
use tablesight_core::text::{likely_fix, mend_toml};

pub use crate::game_text::tidy;
use crate::{
    Advice, AnyGame, Check, GameText, Layout, Needed, Problem, Purpose, Rules, SeededRng, Setup, any, dash,
    galactic_heroes, heroscape, miniatures,
};

/// Every game with rules of its own, the default first.
pub const GAMES: &[&dyn Rules] =
    &[&galactic_heroes::DEFINITION, &miniatures::DEFINITION, &heroscape::DEFINITION, &dash::DEFINITION];

fn all() -> impl Iterator<Item = &'static dyn Rules> {
    GAMES.iter().copied().chain([&any::DEFINITION as &dyn Rules])
}

/// The game whose `rules` has this name.
pub fn find(name: &str) -> Result<&'static dyn Rules, Problem> {
    all().find(|rules| rules.name() == tidy(name)).ok_or_else(|| {
        let names: Vec<_> = all().map(|rules| rules.name()).collect();
        Problem::new(format!("there are no rules called \"{name}\". {}", likely_fix(name, &names)))
    })
}

/// Of the games that can be played to a winner.
pub fn built_in_names() -> Vec<&'static str> {
    GAMES.iter().flat_map(|rules| rules.built_ins()).map(|(name, _)| *name).collect()
}

/// The rules behind a built-in name, and the options that the name stands for.
pub fn find_built_in(name: &str) -> Option<(&'static dyn Rules, Vec<String>)> {
    all().find_map(|rules| {
        let (_, options) = rules.built_ins().iter().find(|(built_in, _)| *built_in == tidy(name))?;
        Some((rules, options.iter().map(ToString::to_string).collect()))
    })
}

/// A built-in game with ready-made squads and more options, for so many seats or else the fewest it takes.
pub fn built_in(name: &str, with: &[String], seats: Option<usize>) -> Result<Setup, Problem> {
    let unknown =
        || Problem::new(format!("there is no game called \"{name}\". {}", likely_fix(name, &built_in_names())));
    let (rules, mut options) = find_built_in(name).ok_or_else(unknown)?;
    options.extend(with.iter().map(|option| tidy(option)));
    let menu = rules.menu(&options);
    rules.compose(&menu.suggest(seats.unwrap_or(*menu.seats.start()), &options))
}

/// What gives advice when no game was chosen: the default rules, with figures known by their numbers alone.
pub fn no_game() -> Setup {
    GAMES[0].read(GameText(""), &[], Purpose::Advise).expect("the default game needs no settings")
}

/// Reads the text of a game file, with more options.
pub fn read(text: &str, with: &[String], purpose: Purpose) -> Result<Setup, Problem> {
    #[derive(Deserialize)]
    struct RulesLine {
        rules: Option<Spanned<String>>,
    }
    let mended = mend_toml(text);
    let text = GameText(&mended);
    let unnamed = || Problem::new(format!("it names no rules. Begin it with rules = \"{}\"", GAMES[0].name()));
    let name = text.parse::<RulesLine>()?.rules.ok_or_else(unnamed)?;
    let (rules, mut options) = match find_built_in(name.get_ref()) {
        Some(found) => found,
        None => (find(name.get_ref()).map_err(|problem| text.problem(name.span(), problem.message))?, Vec::new()),
    };
    options.extend(with.iter().map(|option| tidy(option)));
    rules.read(text, &options, purpose)
}

/// Each finds the setup's game in the registry, and calls the method of [`Rules`] with the same name.
impl Setup {
    pub fn needs(&self) -> Result<Vec<Needed>, Problem> {
        find(&self.rules)?.needs(self)
    }

    pub fn lay_out(&self, rng: &mut SeededRng) -> Result<Layout, Problem> {
        find(&self.rules)?.lay_out(self, rng)
    }

    pub fn inspect(&self) -> Result<Vec<Check>, Problem> {
        find(&self.rules)?.inspect(self)
    }

    pub fn advise(&self) -> Result<Advice, Problem> {
        find(&self.rules)?.advise(self)
    }

    pub fn board(&self) -> Option<PlacedBoard> {
        find(&self.rules).ok()?.board(self)
    }

    pub fn start(&self) -> Result<AnyGame, Problem> {
        find(&self.rules)?.start(self)
    }
}
