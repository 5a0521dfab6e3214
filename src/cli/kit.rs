//! `tablesight kit`: writes the PDF to print.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use tablesight_core::tags::scale::KitScale;
use tablesight_core::text::counted;
use tablesight_games::{Purpose, registry};
use tablesight_kit::fit::{CameraFit, LARGEST_SCALE, LEAST_PIXELS_PER_CELL, Resolution, SMALLEST_SCALE, TableSize};
use tablesight_kit::{FigureLabel, Kit, Paper, Part};
use tablesight_output::{FileKind, write_whole};
use tablesight_runtime::game_files;
use tablesight_runtime::game_kit::kit_for;

use super::writing::Force;

const PAPERS: [(&str, Paper); 2] = [("a4", Paper::A4), ("letter", Paper::Letter)];
const PARTS: [(&str, Part); 11] = [
    ("bases", Part::Bases),
    ("guide", Part::Guide),
    ("starter", Part::Starter),
    ("corners", Part::Corners),
    ("figures", Part::Figures),
    ("toppers", Part::Toppers),
    ("small-toppers", Part::SmallToppers),
    ("tokens", Part::Tokens),
    ("markers", Part::Markers),
    ("board", Part::Board),
    ("chessboard", Part::Chessboard),
];

#[derive(clap::Args)]
pub struct Args {
    /// The PDF to write
    #[arg(short, long, value_name = "FILE.pdf", default_value = "tablesight-kit.pdf")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Print the pieces and names of this built-in game or game file
    #[arg(long)]
    game: Option<String>,
    /// Add a scenario or option to the game
    #[arg(long, value_name = "NAME", requires = "game")]
    with: Vec<String>,
    /// The paper in the printer [default: the usual one for this computer's locale]
    #[arg(long, value_parser = one_of(&PAPERS), ignore_case = true)]
    paper: Option<Paper>,
    /// How many heroes, numbered from 1 [default: 12]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=49), conflicts_with = "game")]
    heroes: Option<u8>,
    /// How many enemies besides the Boss, numbered from 51 [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=19), conflicts_with = "game")]
    enemies: Option<u8>,
    /// Add these figures, such as 13-15,70
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = figure_range)]
    figures: Vec<RangeInclusive<u8>>,
    /// Print a name on a figure's card, such as 1=Luke; repeat for more
    #[arg(long, value_name = "NUMBER=NAME", value_parser = named_figure)]
    name: Vec<(u8, String)>,
    /// Add a topper for each figure, for crowded tables
    #[arg(long)]
    toppers: bool,
    /// Add a small topper for each figure, for boards with 1 inch squares
    #[arg(long)]
    small_toppers: bool,
    /// Add the main loot, and this many each of data and physical loot [default: 8]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "8", value_parser = value_parser!(u8).range(0..=15))]
    loot: Option<u8>,
    /// Add two exits and the table's centre
    #[arg(long)]
    exits: bool,
    /// Make the tokens round, for poker chips
    #[arg(long)]
    round_tokens: bool,
    /// Add a chessboard for `lens calibrate`
    #[arg(long)]
    chessboard: bool,
    /// Print only these parts
    #[arg(long, value_name = "PARTS", value_parser = one_of(&PARTS), ignore_case = true, value_delimiter = ',')]
    only: Vec<Part>,
    /// Enlarge the kit as far as a table of this size needs, such as 150x90cm
    #[arg(long, value_name = "SIZE")]
    table: Option<TableSize>,
    /// The camera over that table: 720p, 1080p, 4K or 1920x1080 [default: 1080p]
    #[arg(long, value_name = "RESOLUTION", requires = "table")]
    camera: Option<Resolution>,
    /// Print at this size, from 50% to 160%
    #[arg(long, value_name = "PERCENT", value_parser = scale)]
    scale: Option<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let inputs = args.game.as_deref().map(game_files::files_of).unwrap_or_default();
    args.force.outputs(inputs).claim(&args.output, &FileKind::KIT)?;
    let mut kit = contents(&args)?;
    let mut advice = Vec::new();
    if let Some(table) = args.table {
        advice = fit_to(&mut kit, table, args.camera.unwrap_or(Resolution::FULL_HD), args.scale)?;
    }
    if !args.only.is_empty() {
        kit.parts = args.only.iter().copied().collect();
        kit.roofed.clear();
    }
    let pdf = kit.pdf()?;
    write_whole(&args.output, &pdf.bytes)?;
    for notice in &pdf.notices {
        eprintln!("tablesight: {notice}");
    }
    let mut out = std::io::stdout().lock();
    writeln!(out, "Wrote {}: {}.", args.output.display(), counted(pdf.pages, &format!("{:?} page", kit.paper)))?;
    writeln!(out, "Print at actual size, one-sided. The bar on each page should measure {:.0} mm.", kit.scale * 100.0)?;
    Ok(advice.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

/// A built-in board game is printed for all the colours on its board.
fn seats_to_print(game: &str) -> Option<usize> {
    let menu = registry::find_built_in(game)?.0.menu(&[]);
    menu.has_board.then(|| *menu.seats.end())
}

fn contents(args: &Args) -> Result<Kit> {
    let mut kit = match &args.game {
        Some(game) => kit_for(&game_files::open_for_seats(game, &args.with, Purpose::Advise, seats_to_print(game))?)?,
        None => Kit::default(),
    };
    kit.paper = args.paper.unwrap_or_else(Paper::local);
    kit.round_tokens = args.round_tokens;
    kit.scale = args.scale.unwrap_or(1.0);
    let mut added = args.figures.clone();
    for (count, numbers) in [(args.heroes, 1..50), (args.enemies, 51..70)] {
        if let Some(count) = count {
            kit.figures.retain(|figure, _| !numbers.contains(figure));
            added.push(numbers.start..=numbers.start + count - 1);
        }
    }
    for figure in added.into_iter().flatten() {
        kit.figures.entry(figure).or_insert_with(|| FigureLabel::usual(figure));
    }
    for (figure, name) in &args.name {
        kit.figures.entry(*figure).or_insert_with(|| FigureLabel::usual(*figure)).name.clone_from(name);
    }
    let extras =
        [(args.toppers, Part::Toppers), (args.small_toppers, Part::SmallToppers), (args.chessboard, Part::Chessboard)];
    kit.parts.extend(extras.into_iter().filter_map(|(wanted, part)| wanted.then_some(part)));
    kit.parts.extend(&args.only);
    if let Some(each) = args.loot {
        kit.add_loot(each.into());
    }
    if args.exits {
        kit.add_exits();
    }
    Ok(kit)
}

/// Sizes the kit for a table unless a scale was `chosen`, and says how to hang the camera.
fn fit_to(kit: &mut Kit, table: TableSize, camera: Resolution, chosen: Option<f64>) -> Result<Vec<String>> {
    let fit = CameraFit::of(camera, table);
    let tag_mm = kit.smallest_tag_mm();
    kit.tab_mm = fit.tab_mm();
    let pixels = format!("{}x{}", camera.width, camera.height);
    let too_large = |scale: f64| {
        let TableSize { length_mm, width_mm } = camera.largest_table(scale, tag_mm);
        let length = (length_mm / 10.0).floor();
        let width = (width_mm / 10.0).floor();
        let percent = scale * 100.0;
        format!(
            "a {pixels} camera reads a kit printed at {percent:.0}% on at most {length} x {width} cm. \
             Play on part of the table, or use a sharper camera"
        )
    };
    kit.scale = chosen.or(fit.print_scale(tag_mm)).with_context(|| too_large(LARGEST_SCALE))?;
    kit.camera_height_mm = Some(fit.height_mm);
    let cm = fit.height_mm / 10.0;
    let inches = fit.height_mm / 25.4;
    let mut advice =
        vec![format!("Hang a {pixels} webcam about {cm:.0} cm ({inches:.0} in) above the table's middle.")];
    if kit.parts.contains(&Part::Bases) {
        advice.push(format!("The markers' tabs are {} mm.", kit.tab_mm));
    }
    if fit.pixels_per_cell(kit.scale, tag_mm) < LEAST_PIXELS_PER_CELL - 1e-6 {
        advice.push(format!("The tags will be too small: {}, or leave out --scale.", too_large(kit.scale)));
    }
    Ok(advice)
}

fn figure_number(text: &str) -> Result<u8, String> {
    let number = text.trim().parse().ok().filter(|number| (1..=99).contains(number));
    number.ok_or_else(|| format!("\"{text}\" is not a figure's number. Figures are numbered 1 to 99"))
}

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        chosen.map(|(_, value)| *value).ok_or("it is not one of the possible values")
    })
}

fn figure_range(text: &str) -> Result<RangeInclusive<u8>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = figure_number(first)?;
    let last = figure_number(last)?;
    Ok(first.min(last)..=first.max(last))
}

fn named_figure(text: &str) -> Result<(u8, String), String> {
    let (figure, name) = text.split_once('=').ok_or("write the figure's number, = and its name, such as 1=Luke")?;
    Ok((figure_number(figure)?, name.into()))
}

/// `130%`, `130` and `1.3` all mean the same.
fn scale(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim().replace(',', ".").parse::<f64>().ok();
    let scale = number.map(|number| if text.contains('%') || number > 10.0 { number / 100.0 } else { number });
    let least = SMALLEST_SCALE * 100.0;
    let most = LARGEST_SCALE * 100.0;
    let out_of_range =
        || format!("write a percentage from {least}% to {most}%. Larger corner cards do not fit the page");
    scale.and_then(KitScale::of_factor).map(KitScale::factor).ok_or_else(out_of_range)
}
