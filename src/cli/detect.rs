//! `detect`: every tag in a picture, and its dice.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use tablesight_camera::{Source, read_picture};
use tablesight_core::geometry::Pixel;
use tablesight_vision::{DecodedTag, PicturedDie, detect_dice, detect_tags};

#[derive(clap::Args)]
pub struct Args {
    /// A photograph with tag36h11 tags in it
    picture: PathBuf,
    /// Also read six-sided dice whose edges are about this many pixels long
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(10..=2000))]
    dice: Option<u16>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    if let Source::Stream(address) = Source::from(args.picture.clone().into_os_string()) {
        bail!(
            "{address} is an address, and `detect` reads only a picture's file. For a camera, use `tablesight measure`"
        );
    }
    let picture = read_picture(&args.picture)?;
    let tags = detect_tags(&picture)?;
    let dice = args.dice.map(|edge_px| detect_dice(&picture, edge_px.into())).transpose()?;
    let mut out = std::io::stdout().lock();
    if args.json {
        let mut report = json!({"tags": tags.iter().map(tag_json).collect::<Value>()});
        if let Some(dice) = dice {
            report["dice"] = dice.iter().map(die_json).collect();
        }
        return Ok(writeln!(out, "{report}")?);
    }
    if tags.is_empty() {
        writeln!(out, "No tags in {}. A tag must be in focus and about 20 pixels wide.", args.picture.display())?;
    }
    for DecodedTag { id, quad } in tags {
        let centre = quad.centre();
        writeln!(out, "Tag {id:3} at {:6.1}, {:6.1}, {:.0} pixels wide", centre.x, centre.y, quad.size())?;
    }
    if dice.as_ref().is_some_and(Vec::is_empty) {
        writeln!(out, "No dice of that size. Give --dice the length of a die's edge, in pixels.")?;
    }
    for PicturedDie { centre, value, sure } in dice.unwrap_or_default() {
        let shows = if sure { format!("shows {value}") } else { "cannot be read".into() };
        writeln!(out, "Die     at {:6.1}, {:6.1} {shows}", centre.x, centre.y)?;
    }
    Ok(())
}

fn pair(pixel: Pixel) -> [f64; 2] {
    [pixel.x, pixel.y].map(|value| (value * 100.0).round() / 100.0)
}

fn die_json(die: &PicturedDie) -> Value {
    json!({"value": die.value, "center": pair(die.centre), "sure": die.sure})
}

fn tag_json(tag: &DecodedTag) -> Value {
    json!({"id": tag.id, "center": pair(tag.quad.centre()), "corners": tag.quad.0.map(pair)})
}
