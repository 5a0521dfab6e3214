//! `tablesight-training COUNT` writes that many small scenes of dice and clutter to standard output, for train.py.
//!
//! A scene is its sRGB pixels, then `MOST_LABELS` labels of four little-endian floats: x, y, edge and class.

mod chance;
mod clutter;
mod dice;
mod render;
mod scene;
mod shape;
mod surface;

use std::io::{BufWriter, Error, Result, Write, stdout};

use chance::Chance;

const MOST_LABELS: usize = 32;
const NO_LABEL: [f32; 4] = [0.0, 0.0, 0.0, -1.0];

fn main() -> Result<()> {
    let count = std::env::args().nth(1).and_then(|count| count.parse::<u64>().ok());
    let count = count.ok_or_else(|| Error::other("give the number of scenes"))?;
    let mut out = BufWriter::new(stdout().lock());
    for seed in 0..count {
        let (pixels, mut labels) = render::render(&scene::Scene::random(&mut Chance::seeded(seed)));
        labels.resize(MOST_LABELS, NO_LABEL);
        out.write_all(&pixels)?;
        for number in labels.as_flattened() {
            out.write_all(&number.to_le_bytes())?;
        }
    }
    out.flush()
}
