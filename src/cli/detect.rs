//! `detect`: every tag in a picture.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use tablesight_camera::{Source, read_picture};
use tablesight_core::geometry::Pixel;
use tablesight_vision::{DecodedTag, detect_tags};

#[derive(clap::Args)]
pub struct Args {
    /// A photograph with tag36h11 tags in it
    picture: PathBuf,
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
    let tags = detect_tags(&read_picture(&args.picture)?)?;
    let mut out = std::io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", json!({"tags": tags.iter().map(tag_json).collect::<Value>()}))?);
    }
    if tags.is_empty() {
        writeln!(out, "No tags in {}. A tag must be in focus and about 20 pixels wide.", args.picture.display())?;
    }
    for DecodedTag { id, quad } in tags {
        let centre = quad.centre();
        writeln!(out, "Tag {id:3} at {:6.1}, {:6.1}, {:.0} pixels wide", centre.x, centre.y, quad.size())?;
    }
    Ok(())
}

fn tag_json(tag: &DecodedTag) -> Value {
    let pair = |pixel: Pixel| [pixel.x, pixel.y].map(|value| (value * 100.0).round() / 100.0);
    json!({"id": tag.id, "center": pair(tag.quad.centre()), "corners": tag.quad.0.map(pair)})
}
