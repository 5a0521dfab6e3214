//! The first calibration of a table. What was assumed of the picture and the kit is held against the tags, and given up
//! where they clearly say otherwise.

use anyhow::Result;

use tablesight_core::geometry::{Lens, Polygon, VisionFrame, VisionSpot};
use tablesight_core::observation::Notice;
use tablesight_core::tags::CORNER_CARDS;
use tablesight_frame::Picture;

use super::bundle::BundleAdjustment;
use super::calibration::Calibration;
use super::rig::Freedom;
use crate::detect::{Detection, Marking, read_marking};
use crate::settings::PipelineSettings;
use crate::statistics::median;

/// Says so if there are too few. Cards 0 and 1 define the table frame, and a third gives the table's plane.
pub fn missing_cards(detections: &[Detection]) -> Option<Notice<VisionFrame>> {
    let is_found = |card: &u8| detections.iter().any(|detection| detection.corner_card() == Some(*card));
    let found: Vec<u8> = (0..CORNER_CARDS).filter(is_found).collect();
    (!matches!(found[..], [0, 1, _, ..])).then_some(Notice::TooFewCornerCards { found })
}

/// Calibrates from one picture, or says what stands in the way.
pub fn calibrate(
    picture: &Picture,
    detections: &[Detection],
    mirrored: bool,
    settings: &PipelineSettings,
) -> Result<Result<Calibration, Notice<VisionFrame>>> {
    if let Some(cause) = missing_cards(detections) {
        return Ok(Err(cause));
    }
    let (width, height) = picture.size();
    let lens = settings.lens.as_ref().map_or_else(|| Lens::ordinary(width, height), |lens| lens.resized(width, height));
    let mut problem = Problem { cards: Vec::new(), detections, lens, mirrored, print_scale: 1.0, settings };
    problem.cards = problem.table_cards();
    let kit_scale = match read_marking(picture, &problem.cards)? {
        Marking::Read(kit_scale) => kit_scale,
        Marking::Unclear(cause) => return Ok(Err(cause)),
    };
    problem.print_scale = settings.print_scale_of(kit_scale);
    let Some(mut calibration) = problem.solve() else { return Ok(Err(Notice::CornerCardsNotFlat)) };
    calibration.kit_scale = kit_scale;
    Ok(Ok(calibration))
}

struct Problem<'a> {
    cards: Vec<Detection>,
    detections: &'a [Detection],
    lens: Lens,
    mirrored: bool,
    print_scale: f64,
    settings: &'a PipelineSettings,
}

struct Solution {
    calibration: Calibration,
    bundle: BundleAdjustment,
}

impl Problem<'_> {
    fn usual_freedom(&self) -> Freedom {
        Freedom { lens: self.settings.lens.is_none(), ..Freedom::default() }
    }

    fn fit_cards(&self, cards: &[Detection], lens: &Lens, freedom: Freedom) -> Option<Calibration> {
        Calibration::of_cards(cards, lens.clone(), self.mirrored, self.print_scale, freedom)
    }

    /// One copy of each corner card. Of the sets that fit a flat table, a screen's or a spare's spans less.
    fn table_cards(&self) -> Vec<Detection> {
        const MOST_COPIES: usize = 3;
        let mut sets: Vec<Vec<Detection>> = vec![Vec::new()];
        for card in 0..CORNER_CARDS {
            let copies: Vec<_> =
                self.detections.iter().filter(|seen| seen.corner_card() == Some(card)).take(MOST_COPIES).collect();
            if !copies.is_empty() {
                let with = |set: &Vec<Detection>, copy: &Detection| [&set[..], std::slice::from_ref(copy)].concat();
                sets = sets.iter().flat_map(|set| copies.iter().map(move |copy| with(set, copy))).collect();
            }
        }
        if sets.len() > 1 {
            let residual = |set: &Vec<Detection>| {
                let fit = self.fit_cards(set, &self.lens, self.usual_freedom());
                fit.map_or(f64::INFINITY, |fit| fit.worst_card_residual())
            };
            let residuals: Vec<f64> = sets.iter().map(residual).collect();
            let good_enough = 3.0 * residuals.iter().copied().fold(f64::INFINITY, f64::min) + 10.0;
            let mut residuals = residuals.into_iter();
            sets.retain(|_| residuals.next().is_some_and(|residual| residual <= good_enough));
        }
        let span = |set: &Vec<Detection>| {
            let centres: Vec<_> =
                set.iter().map(|card| VisionSpot::on_table(card.centre().x, card.centre().y)).collect();
            Polygon::around(&centres, 0.0).area()
        };
        sets.into_iter().max_by(|a, b| span(a).total_cmp(&span(b))).unwrap_or_default()
    }

    fn solve(&self) -> Option<Calibration> {
        let usual = self.fit_cards(&self.cards, &self.lens, self.usual_freedom());
        let mut best = usual.clone().and_then(|usual| self.fit_pieces(usual));
        if self.settings.lens.is_some() {
            let freed = self.fit_cards(&self.cards, &self.lens, Freedom { lens: true, ..Freedom::default() });
            best = clearly_better(freed.and_then(|freed| self.fit_pieces(freed)), best);
        }
        if let Some(stretched) = self.with_oblong_pixels(usual.as_ref()) {
            best = clearly_better(self.fit_pieces(stretched), best);
        }
        let mut calibration = best?.calibration;
        calibration.overrules_lens = self.settings.lens.is_some() && calibration.freedom.lens;
        calibration.note_layout();
        calibration.improve(&self.on_table(&calibration), self.settings);
        // Printers shrink pages to fit and never enlarge them, so the larger print is the true one.
        let ratio = calibration.rig.piece_scale / calibration.rig.card_scale;
        if calibration.freedom.piece_scale && ratio > 1.0 && self.settings.bar_scale.is_none() {
            calibration.rescale(1.0 / ratio);
        }
        calibration.note_layout();
        Some(calibration)
    }

    fn on_table(&self, calibration: &Calibration) -> Vec<Detection> {
        let pieces = self.detections.iter().filter(|seen| seen.corner_card().is_none());
        let pieces = pieces.map(|piece| calibration.sized(piece)).filter(|piece| calibration.may_be_on_table(piece));
        self.cards.iter().cloned().chain(pieces).collect()
    }

    fn fit_pieces(&self, mut calibration: Calibration) -> Option<Solution> {
        calibration.note_layout();
        let pieces = self.on_table(&calibration).split_off(self.cards.len());
        if let Some(ratio) = piece_scale_ratio(&calibration, &pieces, self.settings) {
            calibration.free_piece_scale(ratio);
        }
        let bundle = calibration.settle(&pieces, self.settings)?;
        Some(Solution { calibration, bundle })
    }

    /// The cards' fit with the pixels' shape left free, if that makes them other than square.
    fn with_oblong_pixels(&self, square: Option<&Calibration>) -> Option<Calibration> {
        const CLEARLY_OBLONG: f64 = 0.01;
        const GOOD_RESIDUAL: f64 = 15.0;
        let freedom = Freedom { lens: true, pixel_shape: true, ..Freedom::default() };
        // The first guess needs a start near the truth, such as 16:9 squeezed into 4:3 or the reverse.
        let is_near = square.is_some_and(|square| square.worst_card_residual() < GOOD_RESIDUAL);
        let shapes: &[f64] = if is_near { &[1.0] } else { &[1.0, 4.0 / 3.0, 3.0 / 4.0] };
        let fits = shapes.iter().filter_map(|shape| {
            self.fit_cards(&self.cards, &Lens { fy: self.lens.fy * shape, ..self.lens.clone() }, freedom)
        });
        let best = fits.min_by(|a, b| a.worst_card_residual().total_cmp(&b.worst_card_residual()))?;
        let shape = |lens: &Lens| (lens.fy / lens.fx).ln();
        ((shape(&best.camera().lens) - shape(&self.lens)).abs() > CLEARLY_OBLONG).then_some(best)
    }
}

/// A freer model always fits a little better, so it has to win by a wide margin.
fn clearly_better(freer: Option<Solution>, usual: Option<Solution>) -> Option<Solution> {
    const LEAST_GAIN: f64 = 40.0;
    const LEAST_SHARE: f64 = 0.12;
    let (mut freer, mut usual) = match (freer, usual) {
        (Some(freer), Some(usual)) => (freer, usual),
        (freer, usual) => return freer.or(usual),
    };
    let noise_factor = freer.calibration.noise_factor;
    let cost_of_an_item = |solution: &mut Solution| {
        solution.bundle.noise_factor = noise_factor;
        solution.bundle.total_cost() / solution.bundle.items.len() as f64
    };
    let usual_cost = cost_of_an_item(&mut usual);
    let gain = usual_cost - cost_of_an_item(&mut freer);
    let is_clear = gain * usual.bundle.items.len() as f64 > LEAST_GAIN && gain > LEAST_SHARE * usual_cost;
    Some(if is_clear { freer } else { usual })
}

/// Whether pieces that were put out after the calibration call for another.
pub fn pieces_have_another_scale(
    calibration: &Calibration,
    detections: &[Detection],
    settings: &PipelineSettings,
) -> bool {
    !calibration.freedom.piece_scale && piece_scale_ratio(calibration, detections, settings).is_some()
}

/// How much larger the pieces were printed than the corner cards, if they clearly differ. One piece that looks large
/// stands on something. Most pieces, all over the table, do not stand at one height.
fn piece_scale_ratio(calibration: &Calibration, detections: &[Detection], settings: &PipelineSettings) -> Option<f64> {
    const LEAST_DIFFERENCE: f64 = 0.012;
    const AGREEMENT: f64 = 0.012;
    const LEAST_PIECES: usize = 3;
    const LEAST_SHARE: f64 = 0.7;
    const LEAST_SPREAD: f64 = 0.3;
    let flat = detections.iter().filter(|piece| piece.corner_card().is_none() && !piece.printed.is_topper());
    let mut sizes: Vec<(VisionSpot, f64)> = flat.filter_map(|piece| calibration.apparent_size(piece)).collect();
    sizes.retain(|(at, _)| !settings.has_scenery_near(*at));
    let ratio = median(sizes.iter().map(|(_, size)| *size))?;
    let agreeing: Vec<_> =
        sizes.iter().filter(|(_, size)| (size - ratio).abs() < AGREEMENT).map(|(at, _)| *at).collect();
    let spread =
        |spots: &[VisionSpot]| spots.iter().flat_map(|a| spots.iter().map(|b| a.distance_to(*b))).fold(0.0, f64::max);
    let is_clear = (ratio - 1.0).abs() > LEAST_DIFFERENCE
        && agreeing.len() >= LEAST_PIECES
        && agreeing.len() as f64 >= LEAST_SHARE * sizes.len() as f64
        && spread(&agreeing) > LEAST_SPREAD * spread(&calibration.card_outline().corners());
    is_clear.then_some(ratio)
}
