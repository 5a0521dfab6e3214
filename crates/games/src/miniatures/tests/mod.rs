mod rules;
mod sight;

use super::Miniatures;
use crate::skirmish::tests::TestGame;

/// Hits on a 10.
const CARD: &str = "cost=10 hit_points=30 defense=15 attack=5 damage=10";

/// On 20 squares by 8, with whatever `more` adds to the board.
fn hall(more: &str, figures: &[&str]) -> TestGame<Miniatures> {
    TestGame::new(CARD, &format!("grid = 'squares'\ncolumns = 20\nrows = 8\n{more}"), figures)
}

/// The rows of a map, the far one first.
fn map(rows: &[&str], more: &str, figures: &[&str]) -> TestGame<Miniatures> {
    TestGame::new(CARD, &format!("grid = 'squares'\nterrain = '''\n{}'''\n{more}", rows.join("\n")), figures)
}
