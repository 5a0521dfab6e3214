//! A full report on the largest roster and table, against writing that report's JSON out.
//!
//! `cargo bench --bench roster`. The figures are in docs/performance.md.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;

use tablesight_core::geometry::{Length, Polygon, Spot};
use tablesight_core::table::{Piece, PieceId, PieceKind, Scenery, Terrain};
use tablesight_core::text::Name;
use tablesight_games::any::{Behaviour, ModelCard, Roster};
use tablesight_games::{SeededRng, Setup};
use tablesight_runtime::report;

const BASES: [&str; 4] = ["25 mm", "32 mm", "60 x 35 mm oval", "50 x 25 mm"];
const TABLES: u64 = 9;

/// Six feet by four, with half of the scenery too steep to climb. The computer runs 50 models.
fn table(seed: u64, is_melee: bool) -> Setup {
    let rng = &mut SeededRng::seeded(seed);
    let mut terrain = Terrain::default();
    for index in 0..Terrain::MOST_SCENERY {
        let middle = Spot::on_table(rng.between(0.0, 1830.0), rng.between(0.0, 1220.0));
        let outline =
            Polygon::rectangle(middle, rng.between(0.0, TAU), rng.between(30.0, 120.0), rng.between(10.0, 40.0));
        terrain.scenery.push(Scenery { outline, height_mm: rng.between(10.0, 80.0), standable: index % 2 == 0 });
    }
    let mut roster = Roster::default();
    roster.sides[1].computer = true;
    let mut pieces = Vec::new();
    for figure in 1..=99_u8 {
        let seat = usize::from(figure >= 50);
        let ranges = [("pistol", 300.0), ("rifle", 600.0)].map(|(name, mm)| (Name(name.into()), Length::from_mm(mm)));
        let base = BASES[rng.below(4)].parse().unwrap_or_default();
        let behaviour = Behaviour::ALL[rng.below(4)].1;
        roster.put(seat, ModelCard { figure, base, behaviour, ranges: ranges.into(), ..ModelCard::default() });
        let (near, far) = if is_melee { (0.0, 1220.0) } else { [(0.0, 300.0), (920.0, 1220.0)][seat] };
        let mut places = std::iter::repeat_with(|| Spot::on_table(rng.between(0.0, 1830.0), rng.between(near, far)));
        let at = places.find(|at| terrain.scenery_at(*at).is_none()).unwrap_or_default();
        let facing = Some(rng.between(0.0, TAU));
        pieces.push(Piece { facing, ..Piece::placed(PieceId::of_figure(figure), PieceKind::Figure(figure), at) });
    }
    Setup { pieces, terrain, ..roster.setup() }
}

fn main() -> Result<()> {
    for (name, is_melee) in [("deployed", false), ("melee", true)] {
        let mut times: Vec<[Duration; 3]> = Vec::new();
        for seed in 0..TABLES {
            let setup = table(seed, is_melee);
            let start = ThreadTime::now();
            let advice = setup.advise()?;
            let advised = start.elapsed();
            let report = report::json(&setup.table(), &advice);
            let built = start.elapsed();
            black_box(report.to_string());
            times.push([start.elapsed(), advised, start.elapsed() - built]);
        }
        times.sort();
        let [whole, advised, written] = times[times.len() / 2];
        println!(
            "{name}: {whole:.0?} at the median, of which {advised:.0?} is gaps, sight and plans; {:.0}x the writing; slowest {:.0?}",
            whole.as_secs_f64() / written.as_secs_f64(),
            times[times.len() - 1][0]
        );
    }
    Ok(())
}
