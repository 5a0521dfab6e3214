//! Reading a game file, and pointing at the line that is at fault.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;

use tablesight_core::geometry::board::{Board, SMALLEST_CELL_MM};
use tablesight_core::geometry::{Length, LengthError, Spot};
use tablesight_core::text::{self, bare, likely_fix, on_one_line};

pub use tablesight_core::text::Problem;

/// The text of a TOML game file, as [`text::mend_toml`] leaves it.
#[derive(Clone, Copy, Debug)]
pub struct GameText<'a>(pub &'a str);

impl GameText<'_> {
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, Problem> {
        text::from_toml(self.0)
    }

    /// A problem with the value at `span`, which `toml::Spanned` gives.
    pub fn problem(self, span: Range<usize>, message: impl Into<String>) -> Problem {
        Problem { line: Some(self.line_of(span.start)), message: message.into() }
    }

    /// What a word stands for, in any letter case. `what` completes "... is not": "a type of hero".
    pub fn choice<'a, T>(
        self,
        word: &Spanned<String>,
        what: &str,
        known: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Result<T, Problem> {
        let (names, mut values): (Vec<_>, Vec<_>) = known.into_iter().unzip();
        let find = |spelt: fn(&str) -> String| {
            let word = Some(spelt(word.get_ref())).filter(|word| !word.is_empty())?;
            names.iter().position(|name| spelt(name) == word)
        };
        match find(tidy).or_else(|| find(bare)) {
            Some(index) => Ok(values.swap_remove(index)),
            None => {
                let fix = likely_fix(word.get_ref(), &names);
                Err(self.problem(word.span(), format!("\"{}\" is not {what}. {fix}", word.get_ref())))
            }
        }
    }

    pub fn length(self, value: &Spanned<String>) -> Result<Length, Problem> {
        value.get_ref().parse().map_err(|error: LengthError| self.problem(value.span(), error.to_string()))
    }

    /// Where a board lies. After its bottom left corner, the others may come in any order.
    pub fn board_corners(self, written: &Spanned<Vec<[f64; 2]>>, board: &Board) -> Result<Vec<Spot>, Problem> {
        let fault = |why: &str| self.problem(written.span(), format!("board_corners {why}"));
        let mut corners: Vec<Spot> = written.get_ref().iter().map(|[x, y]| Spot::on_table(*x, *y)).collect();
        if corners.len() != 4 || !corners.iter().all(|corner| corner.is_on_a_table()) {
            return Err(fault("needs four places in mm, from the bottom left"));
        }
        let from_first = |corner: &usize| corners[*corner].distance_to(corners[0]);
        let opposite = (1..4).max_by(|a, b| from_first(a).total_cmp(&from_first(b))).unwrap_or(2);
        corners.swap(2, opposite);
        let [origin, _, far, _] = board.landmarks();
        if board.cell_mm * corners[0].distance_to(corners[2]) < SMALLEST_CELL_MM * origin.distance_to(far) {
            return Err(fault("are too close together for this board. Write them in mm"));
        }
        Ok(corners)
    }

    pub fn line_of(self, offset: usize) -> usize {
        text::line_of(self.0, offset)
    }
}

/// A name in any letter case, with spaces or underscores for hyphens, as the program spells it.
pub fn tidy(name: &str) -> String {
    on_one_line(name).to_lowercase().replace([' ', '_', '–', '‑'], "-")
}
