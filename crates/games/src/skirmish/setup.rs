//! How a skirmish is chosen, laid out and begun.

use tablesight_core::table::PieceKind;

use super::config::Config;
use super::editor::SkirmishEditor;
use super::state::Skirmish;
use super::unit::Unit;
use super::variant_rules::VariantRules;
use super::{deploy, file};
use crate::{
    Check, Choices, EditorSupport, GameSetup, GameText, Layout, Menu, Needed, Problem, Purpose, Role, SeededRng, Setup,
};

impl<V: VariantRules> GameSetup for Skirmish<V> {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[(V::NAME, &[])];

    type Config = Config<V>;

    fn menu(options: &[String]) -> Menu {
        SkirmishEditor::<V>::NEW.menu(options, &[])
    }

    fn compose(choices: &Choices) -> Result<Setup, Problem> {
        SkirmishEditor::<V>::NEW.compose(choices, &[])
    }

    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        file::read::<V>(text, options, purpose)
    }

    fn needs(config: &Config<V>) -> Vec<Needed> {
        let need = |unit: &Unit<_>| Needed {
            kind: PieceKind::Figure(unit.figure),
            name: unit.name.to_string(),
            seat: Some(unit.seat),
            role: Role::Hero,
        };
        config.units.iter().map(need).collect()
    }

    fn lay_out(config: &Config<V>, setup: &Setup, rng: &mut SeededRng) -> Layout {
        deploy::lay_out(config, setup, rng)
    }

    fn inspect(config: &Config<V>, setup: &Setup) -> Vec<Check> {
        Self::on_table(config.clone(), &setup.board_corners, &setup.pieces).checks(setup)
    }

    /// With nobody on the board, the squads start in their zones, to be moved on screen or put where they are shown.
    fn start(config: Config<V>, setup: &Setup) -> Self {
        let mut game = Self::on_table(config, &setup.board_corners, &setup.pieces);
        if game.standing().next().is_none() {
            game.deploy(&mut SeededRng::seeded(0));
        }
        game
    }

    fn survey(config: Config<V>, setup: &Setup) -> Self {
        Self { surveyed: setup.pieces.clone(), ..Self::on_table(config, &setup.board_corners, &setup.pieces) }
    }
}
