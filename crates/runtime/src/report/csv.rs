//! Places over time, as rows for a spreadsheet.

use std::borrow::Cow;

use anyhow::Result;

use tablesight_games::PieceView;

use super::rounded;

/// The mark tells a spreadsheet that the names are in UTF-8.
pub const HEADINGS: &str = "\u{feff}time_s,figure,name,x_mm,y_mm,z_mm,seen\n";

/// One for each figure.
pub fn rows<'a>(time_s: f64, pieces: impl IntoIterator<Item = &'a PieceView>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for view in pieces {
        let Some(figure) = view.piece.figure() else { continue };
        let at = view.piece.at;
        let [x, y, z] = [at.x, at.y, at.z].map(|mm| rounded(mm, 2));
        writer.serialize((rounded(time_s, 3), figure, as_text(&view.name), x, y, z, view.piece.seen))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet takes a name that does not begin with a letter for a formula, a number or a date, unless a quote
/// comes first. One that parts its cells at semicolons or tabs would find a new cell after either.
fn as_text(name: &str) -> Cow<'_, str> {
    let is_word = name.starts_with(char::is_alphabetic) && !["true", "false"].contains(&&*name.to_lowercase());
    let guarded = if is_word { Cow::from(name) } else { format!("'{name}").into() };
    if guarded.contains(';') { guarded.replace(';', ",").into() } else { guarded }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let names = ["Zoë", "=1+1", "-2", "@home", "007", "1/2", "TRUE", "a;=b()"].map(as_text);
        assert_eq!(names, ["Zoë", "'=1+1", "'-2", "'@home", "'007", "'1/2", "'TRUE", "a,=b()"]);
    }
}
