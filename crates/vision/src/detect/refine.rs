//! Places a tag to a few hundredths of a pixel by fitting its whole printed pattern to the picture.
//!
//! The detector's corners rest on four outer edges, which move when white bleeds into black. The pattern has many more
//! edges, facing both ways. The same fit tells how sharp and how bright the tag looks.

use anyhow::Result;
use nalgebra::{Matrix3, Point2, SMatrix, SVector, Vector2};

use tablesight_core::geometry::Pixel;
use tablesight_core::tags::TAG_CELLS;
use tablesight_core::tags::pattern::black_cells;
use tablesight_frame::Picture;

use super::patch::{Patch, rect_around};
use super::quad::{Quad, UNIT_CORNERS};

/// Cells from the tag's centre to the edge of its black square.
const HALF: f64 = TAG_CELLS as f64 / 2.0;
/// Cells of the white rim that take part. Only one is sure to be printed, and blur reaches in from beyond it.
const RIM: f64 = 0.5;
/// Large tags are sampled sparsely, down to about this many samples along a side.
const SAMPLES_ACROSS: f64 = 28.0;
/// A tag that matches its pattern less well than this is covered or gone.
const LEAST_MATCH: f64 = 0.85;

// The unknowns: a homography from the picture to the tag's cells (0 to 7), then these.
const BLUR: usize = 8;
const BLACK: usize = 9;
const CONTRAST: usize = 10;
/// Grey levels are not linear in light, so a blurred edge's midpoint is not half way between black and white.
const BLEED: usize = 11;
/// The change in contrast across the tag, two ways, for a shadow's edge.
const SHADE: usize = 12;
const UNKNOWNS: usize = 14;
type Unknowns = SVector<f64, UNKNOWNS>;

/// A tag as measured in one picture, or averaged over several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TagMeasurement {
    pub id: u16,
    pub quad: Quad,
    /// The standard error of a corner.
    pub noise_px: f64,
    /// How many pictures it averages.
    pub looks: u8,
    /// The standard deviation of the blur, in cells.
    pub blur: f64,
    /// How far white has spread into black, in cells.
    pub bleed: f64,
    pub black: f64,
    pub white: f64,
}

/// Measures tag `id`, which is thought to be within about a cell of `guess`. `None` if it is not there.
pub fn refine(picture: &Picture, id: u16, guess: Quad) -> Result<Option<TagMeasurement>> {
    let Some(mut fit) = PatternFit::start(picture, id, guess)? else { return Ok(None) };
    Ok(fit.solve())
}

struct PatternFit {
    id: u16,
    /// 1 for white, with two cells of white all round. Row 0 is at the tag's bottom.
    cells: [[f64; TAG_CELLS + 4]; TAG_CELLS + 4],
    /// Each pixel's place in the guessed tag's cells, and its grey level.
    samples: Vec<(Vector2<f64>, f64)>,
    guess: Quad,
    unknowns: Unknowns,
    first_match: f64,
}

impl PatternFit {
    fn start(picture: &Picture, id: u16, guess: Quad) -> Result<Option<Self>> {
        let Some(tag_from_picture) = guess.picture_from_tag().try_inverse() else { return Ok(None) };
        let rect = rect_around(guess.0, guess.size() * RIM / HALF);
        let Some(patch) = Patch::of(picture, rect)? else { return Ok(None) };
        let stride = (guess.size() / SAMPLES_ACROSS).round().max(1.0);
        let samples: Vec<(Vector2<f64>, f64)> = patch
            .samples(stride as usize)?
            .map(|(at, level)| (tag_from_picture.transform_point(&Point2::new(at.x, at.y)).coords * HALF, level))
            .filter(|(at, _)| at.x.abs() < HALF + RIM && at.y.abs() < HALF + RIM)
            .collect();
        // Fewer than a sample a cell cannot tell one pattern from another.
        if samples.len() < (TAG_CELLS + 1).pow(2) {
            return Ok(None);
        }
        let mut cells = [[1.0; TAG_CELLS + 4]; TAG_CELLS + 4];
        black_cells(id).for_each(|(column, row)| cells[TAG_CELLS + 1 - row][column + 2] = 0.0);
        let mut unknowns = Unknowns::zeros();
        (unknowns[0], unknowns[4], unknowns[BLUR]) = (1.0, 1.0, 0.3);
        let mut fit = Self { id, cells, samples, guess, unknowns, first_match: 0.0 };
        fit.match_levels();
        Ok(Some(fit))
    }

    /// Sets black and contrast by regression, and notes how well the guess matches.
    fn match_levels(&mut self) {
        let pairs = self.samples.iter().map(|(at, level)| Vector2::new(self.whiteness(*at).value, *level));
        let (sum, squares) = pairs.fold((Vector2::zeros(), SMatrix::zeros()), |(sum, squares), pair| {
            (sum + pair, squares + pair * pair.transpose())
        });
        let count = self.samples.len() as f64;
        let mean: Vector2<f64> = sum / count;
        let spread: SMatrix<f64, 2, 2> = squares / count - mean * mean.transpose();
        self.unknowns[CONTRAST] = spread[(0, 1)] / spread[(0, 0)];
        self.unknowns[BLACK] = mean.y - self.unknowns[CONTRAST] * mean.x;
        self.first_match = spread[(0, 1)] / (spread[(0, 0)] * (spread[(1, 1)] + 1.0)).sqrt();
    }

    /// Gauss-Newton, with outliers (a lightsabre across the tag) weighted down.
    fn solve(&mut self) -> Option<TagMeasurement> {
        if self.first_match.is_nan() || self.first_match < 0.3 {
            return None;
        }
        // Noise alone leaves this much more misfit than the weights allow for. More is something across the tag, which
        // also pulls at it.
        const CLEAN_MISFIT: f64 = 1.8;
        let count = self.samples.len() as f64;
        let mut outlier = self.unknowns[CONTRAST];
        for round in 0.. {
            let (mut normal, mut slope) = (SMatrix::<f64, UNKNOWNS, UNKNOWNS>::identity() * 1e-3, Unknowns::zeros());
            let (mut misfit, mut weighted_misfit) = (0.0, 0.0);
            for &(at, level) in &self.samples {
                let (expected, gradient) = self.expect(at);
                let error = level - expected;
                let weight = 1.0 / (1.0 + (error / outlier).powi(2));
                add_outer_product(&mut normal, &gradient, weight);
                slope += gradient * (weight * error);
                misfit += error * error / count;
                weighted_misfit += weight * error * error / count;
            }
            let solver = normal.cholesky()?;
            let step = solver.solve(&slope);
            self.unknowns += step;
            self.unknowns[BLUR] = self.unknowns[BLUR].clamp(0.04, 0.7);
            outlier = (3.0 * weighted_misfit.sqrt()).max(2.0);
            let settled = step.fixed_rows::<6>(0).amax() < 0.002;
            if (settled && round > 0) || round == 9 {
                let centre_variance = solver.solve(&Unknowns::ith(2, 1.0))[2] * weighted_misfit;
                return self
                    .measurement(misfit, centre_variance * (misfit / weighted_misfit / CLEAN_MISFIT).max(1.0).powi(2));
            }
        }
        None
    }

    fn measurement(&self, misfit: f64, centre_variance: f64) -> Option<TagMeasurement> {
        // A corner is less sure than the centre, and neighbouring pixels share their errors.
        const CORNER_OVER_CENTRE: f64 = 3.0;
        // The area under value x (1 - value) across an edge.
        const BLEED_OVER_BLUR: f64 = 0.56;
        let u = &self.unknowns;
        let guess_from_cells = Matrix3::new(u[0], u[1], u[2], u[3], u[4], u[5], u[6], u[7], 1.0).try_inverse()?;
        let quad = Quad(UNIT_CORNERS.map(|(x, y)| {
            let at = guess_from_cells.transform_point(&Point2::new(x * HALF, y * HALF)) / HALF;
            self.guess.pixel_at(at.x, at.y)
        }));
        let count = self.samples.len() as f64;
        let mean = self.samples.iter().map(|(_, level)| level).sum::<f64>() / count;
        let spread = self.samples.iter().map(|(_, level)| (level - mean).powi(2)).sum::<f64>() / count;
        let cell_px = self.guess.size() / TAG_CELLS as f64;
        let matches = misfit < spread * (1.0 - LEAST_MATCH.powi(2)) && u[CONTRAST] > 0.0;
        (matches && quad.distance_to(&self.guess) < 1.5 * cell_px).then(|| TagMeasurement {
            id: self.id,
            quad,
            noise_px: (CORNER_OVER_CENTRE * centre_variance.sqrt() * cell_px).hypot(0.02),
            looks: 1,
            blur: u[BLUR],
            bleed: BLEED_OVER_BLUR * u[BLUR] * u[BLEED] / u[CONTRAST],
            black: u[BLACK],
            white: u[BLACK] + u[CONTRAST],
        })
    }

    /// The grey level that the model gives a sample, and how it changes with each unknown.
    fn expect(&self, guessed: Vector2<f64>) -> (f64, Unknowns) {
        let (u, x, y) = (&self.unknowns, guessed.x, guessed.y);
        let shrink = 1.0 / (u[6] * x + u[7] * y + 1.0);
        let at = Vector2::new(u[0] * x + u[1] * y + u[2], u[3] * x + u[4] * y + u[5]) * shrink;
        let Blurred { value, by_x, by_y, by_blur } = self.whiteness(at);
        let contrast = u[CONTRAST] + u[SHADE] * x + u[SHADE + 1] * y;
        let level = u[BLACK] + contrast * value + u[BLEED] * value * (1.0 - value);
        let by_value = contrast + u[BLEED] * (1.0 - 2.0 * value);
        let (by_x, by_y) = (by_value * by_x * shrink, by_value * by_y * shrink);
        let by_depth = -(by_x * at.x + by_y * at.y);
        #[rustfmt::skip]
        let gradient = Unknowns::from([
            by_x * x, by_x * y, by_x, by_y * x, by_y * y, by_y, by_depth * x, by_depth * y,
            by_value * by_blur, 1.0, value, value * (1.0 - value), value * x, value * y,
        ]);
        (level, gradient)
    }

    /// The blurred pattern, from 0 to 1, at a place in cells from its centre.
    fn whiteness(&self, at: Vector2<f64>) -> Blurred {
        let (across, up) = (Shares::at(at.x, self.unknowns[BLUR]), Shares::at(at.y, self.unknowns[BLUR]));
        let mut total = Blurred::default();
        for step in 0..3 {
            let cells = &self.cells[up.first + step][across.first..across.first + 3];
            let sum = |shares: [f64; 3]| cells[0] * shares[0] + cells[1] * shares[1] + cells[2] * shares[2];
            let row = sum(across.shares);
            total.value += up.shares[step] * row;
            total.by_x += up.shares[step] * sum(across.by_place);
            total.by_y += up.by_place[step] * row;
            total.by_blur += up.shares[step] * sum(across.by_blur) + up.by_blur[step] * row;
        }
        total
    }
}

/// Adds to the lower triangle, which is all that Cholesky reads.
fn add_outer_product(normal: &mut SMatrix<f64, UNKNOWNS, UNKNOWNS>, gradient: &Unknowns, weight: f64) {
    let gradient = &gradient.data.0[0];
    for (index, column) in normal.data.0.iter_mut().enumerate() {
        let scale = weight * gradient[index];
        column[index..].iter_mut().zip(&gradient[index..]).for_each(|(sum, value)| *sum += scale * value);
    }
}

#[derive(Default)]
struct Blurred {
    value: f64,
    by_x: f64,
    by_y: f64,
    by_blur: f64,
}

/// How blur shares a place out among the three nearest cells along one axis, with derivatives.
struct Shares {
    first: usize,
    shares: [f64; 3],
    by_place: [f64; 3],
    by_blur: [f64; 3],
}

impl Shares {
    fn at(place: f64, blur: f64) -> Self {
        let place = (place + HALF + 2.0).clamp(1.0, TAG_CELLS as f64 + 2.999);
        let cell = place as usize;
        let (low, high) = (place - cell as f64, place - cell as f64 - 1.0);
        let ((past_low, slope_low), (past_high, slope_high)) = (edge(low, blur), edge(high, blur));
        let spread = |low: f64, high: f64| [-low, low - high, high];
        Self {
            first: cell - 1,
            shares: [1.0 - past_low, past_low - past_high, past_high],
            by_place: spread(slope_low, slope_high),
            by_blur: spread(-slope_low * low / blur, -slope_high * high / blur),
        }
    }
}

/// A blurred step and its slope, `distance` past the edge. A triweight kernel stands in for the costlier Gaussian.
fn edge(distance: f64, blur: f64) -> (f64, f64) {
    let scale = 1.0 / (3.0 * blur);
    let t = (distance * scale).clamp(-1.0, 1.0);
    let (t2, gain) = (t * t, 35.0 / 32.0);
    (0.5 + gain * t * (1.0 + t2 * (-1.0 + t2 * (0.6 - t2 / 7.0))), gain * scale * (1.0 - t2) * (1.0 - t2) * (1.0 - t2))
}

impl TagMeasurement {
    /// Stands in where the detector read a tag that the pattern will not fit, such as a half-covered one.
    pub fn rough(id: u16, quad: Quad) -> Self {
        Self { id, quad, noise_px: 0.5, looks: 1, blur: f64::NAN, bleed: f64::NAN, black: f64::NAN, white: f64::NAN }
    }

    /// Folds in a later measurement of the same, unmoved tag.
    pub fn average_with(&mut self, later: &Self) {
        const MOST_LOOKS: u8 = 16;
        /// Some of the error is the same in every frame, and no averaging removes it.
        const LASTING_SHARE: f64 = 0.5;
        let looks = (self.looks + 1).min(MOST_LOOKS);
        let gain = |looks: u8| f64::from(looks).sqrt().recip().max(LASTING_SHARE);
        let single_px = self.noise_px / gain(self.looks);
        let (ours, theirs) = (f64::from(self.looks) / single_px.powi(2), later.noise_px.powi(-2));
        let mix = |a: f64, b: f64| a + (b - a) * theirs / (ours + theirs);
        let corner = |index: usize| {
            let (a, b) = (self.quad.0[index], later.quad.0[index]);
            Pixel::new(mix(a.x, b.x), mix(a.y, b.y))
        };
        let noise_px = mix(single_px, later.noise_px) * gain(looks);
        *self = Self { quad: Quad(std::array::from_fn(corner)), noise_px, looks, ..*later };
    }
}
