//! The one list of games.

use std::marker::PhantomData;

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::skirmish::Skirmish;
use super::{
    Advice, Check, Choices, Game, GameText, Generator, Layout, Menu, Needed, Odds, OddsQuery, Problem, Purpose,
    Running, Setup, likely_fix,
};
use crate::text::{LONGEST_NAME, mend_toml, on_one_line};

/// Every game, the default first.
pub const GAMES: &[&dyn Rules] = &[
    &RulesOf::<super::galactic_heroes::GalacticHeroes>(PhantomData),
    &RulesOf::<Skirmish<super::miniatures::Miniatures>>(PhantomData),
    &RulesOf::<Skirmish<super::heroscape::Heroscape>>(PhantomData),
    &RulesOf::<super::dash::Dash>(PhantomData),
    #[cfg(test)]
    &RulesOf::<super::tests::track::Track>(PhantomData),
];

/// A [`Game`] with its type erased. What takes a setup is more easily called through [`Setup`].
pub trait Rules: Sync {
    fn name(&self) -> &'static str;
    fn built_ins(&self) -> &'static [(&'static str, &'static [&'static str])];
    /// The new-game choices. Ask again when the options change, since the squads may too.
    fn menu(&self, options: &[String]) -> Menu;
    fn compose(&self, choices: &Choices) -> Result<Setup, Problem>;
    fn read(&self, text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem>;
    fn odds(&self, query: OddsQuery) -> Result<Odds, Problem>;
    fn needs(&self, setup: &Setup) -> Result<Vec<Needed>, Problem>;
    fn lay_out(&self, setup: &Setup, generator: &mut Generator) -> Result<Layout, Problem>;
    fn inspect(&self, setup: &Setup) -> Result<Vec<Check>, Problem>;
    fn advise(&self, setup: &Setup) -> Result<Advice, Problem>;
    fn start(&self, setup: &Setup) -> Result<Running, Problem>;
}

/// The game whose `rules` has this name.
pub fn find(name: &str) -> Result<&'static dyn Rules, Problem> {
    GAMES.iter().copied().find(|rules| rules.name() == tidy(name)).ok_or_else(|| {
        let names: Vec<_> = GAMES.iter().map(|rules| rules.name()).collect();
        Problem::new(format!("there are no rules called \"{name}\". {}", likely_fix(name, &names)))
    })
}

pub fn built_in_names() -> Vec<&'static str> {
    GAMES.iter().flat_map(|rules| rules.built_ins()).map(|(name, _)| *name).collect()
}

/// The rules behind a built-in name, and the options that the name stands for.
pub fn find_built_in(name: &str) -> Option<(&'static dyn Rules, Vec<String>)> {
    GAMES.iter().find_map(|rules| {
        let (_, options) = rules.built_ins().iter().find(|(built_in, _)| *built_in == tidy(name))?;
        Some((*rules, options.iter().map(ToString::to_string).collect()))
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
    struct Head {
        rules: Option<Spanned<String>>,
    }
    let mended = mend_toml(text);
    let text = GameText(&mended);
    let unnamed = || Problem::new(format!("it names no rules. Begin it with rules = \"{}\"", GAMES[0].name()));
    let name = text.parse::<Head>()?.rules.ok_or_else(unnamed)?;
    let (rules, mut options) = match find_built_in(name.get_ref()) {
        Some(found) => found,
        None => (find(name.get_ref()).map_err(|problem| text.problem(name.span(), problem.message))?, Vec::new()),
    };
    options.extend(with.iter().map(|option| tidy(option)));
    rules.read(text, &options, purpose)
}

/// A name in any letter case, with spaces or underscores for hyphens, as the program spells it.
pub fn tidy(name: &str) -> String {
    on_one_line(name).to_lowercase().replace([' ', '_', '–', '‑'], "-")
}

/// Names also come from the window and from other people's recordings, and a game puts them in all that it says.
fn with_plain_names(config: &Value) -> Value {
    match config {
        // The length leaves room for the numbers that tell namesakes apart.
        Value::String(name) => on_one_line(name).chars().take(2 * LONGEST_NAME).collect::<String>().into(),
        Value::Array(items) => items.iter().map(with_plain_names).collect(),
        // A board's pictures have many lines, and it tidies its own name.
        Value::Object(fields) if !fields.get("grid").is_some_and(Value::is_string) => {
            fields.iter().map(|(key, value)| (key.clone(), with_plain_names(value))).collect()
        }
        other => other.clone(),
    }
}

struct RulesOf<G>(PhantomData<fn() -> G>);

impl<G: Game> RulesOf<G> {
    fn config(setup: &Setup) -> Result<G::Config, Problem> {
        G::Config::deserialize(with_plain_names(&setup.config))
            .map_err(|error| Problem::new(format!("this {} game cannot be read: {error}", G::NAME)))
    }
}

impl<G: Game> Rules for RulesOf<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn built_ins(&self) -> &'static [(&'static str, &'static [&'static str])] {
        G::BUILT_INS
    }

    fn menu(&self, options: &[String]) -> Menu {
        G::menu(options)
    }

    fn compose(&self, choices: &Choices) -> Result<Setup, Problem> {
        G::menu(&choices.options).check(choices)?;
        G::compose(choices)
    }

    fn read(&self, text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        G::menu(options).check_options(options)?;
        G::read(text, options, purpose)
    }

    fn odds(&self, query: OddsQuery) -> Result<Odds, Problem> {
        G::odds(query)
    }

    fn needs(&self, setup: &Setup) -> Result<Vec<Needed>, Problem> {
        Ok(G::needs(&Self::config(setup)?))
    }

    fn lay_out(&self, setup: &Setup, generator: &mut Generator) -> Result<Layout, Problem> {
        Ok(G::lay_out(&Self::config(setup)?, setup, generator))
    }

    fn inspect(&self, setup: &Setup) -> Result<Vec<Check>, Problem> {
        Ok(G::inspect(&Self::config(setup)?, setup))
    }

    fn advise(&self, setup: &Setup) -> Result<Advice, Problem> {
        Ok(G::survey(Self::config(setup)?, setup).advice())
    }

    fn start(&self, setup: &Setup) -> Result<Running, Problem> {
        Ok(Running::new(G::start(Self::config(setup)?, setup)))
    }
}
