//! The camera, and the other unknowns that all printed things share.

use nalgebra::{Rotation3, SMatrix, SVector};

use tablesight_core::geometry::{Camera, VisionFrame};
use tablesight_core::tags::Printed;

// The unknowns, after the camera's turn (0 to 2) and shift (3 to 5).
const FOCAL: usize = 6;
const CENTRE: usize = 7;
const RADIAL: usize = 9;
const BLEED: usize = 11;
const CHIP_HEIGHT: usize = 12;
const PIXEL_SHAPE: usize = 13;
const PIECE_SCALE: usize = 14;
pub const SHARED: usize = 15;
pub type Shared = SVector<f64, SHARED>;
pub type SharedMatrix = SMatrix<f64, SHARED, SHARED>;

const PIECE_SCALE_SIGMA: f64 = 0.02;

/// Steps for numerical derivatives.
pub const SHARED_STEPS: [f64; SHARED] =
    [1e-7, 1e-7, 1e-7, 1e-4, 1e-4, 1e-4, 1e-7, 1e-4, 1e-4, 1e-7, 1e-7, 1e-4, 1e-4, 1e-7, 1e-7];

#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    pub camera: Camera<VisionFrame>,
    /// How much larger than their stated sizes the corner cards are on paper, and the pieces.
    pub card_scale: f64,
    pub piece_scale: f64,
    /// How far white spreads into black.
    pub bleed_mm: f64,
    /// The thickness of a token.
    pub chip_height_mm: f64,
}

impl Rig {
    pub fn new(camera: Camera<VisionFrame>, print_scale: f64) -> Self {
        Self { camera, card_scale: print_scale, piece_scale: print_scale, bleed_mm: 0.0, chip_height_mm: 1.5 }
    }

    /// The pose has no priors, so it reads as zero.
    pub fn unknowns(&self) -> Shared {
        let lens = &self.camera.lens;
        let k = |index: usize| lens.coefficients.get(index).copied().unwrap_or(0.0);
        let of_lens = [lens.fx.ln(), lens.cx, lens.cy, k(0), k(1)];
        let others =
            [self.bleed_mm, self.chip_height_mm, (lens.fy / lens.fx).ln(), (self.piece_scale / self.card_scale).ln()];
        Shared::from_iterator([0.0; FOCAL].into_iter().chain(of_lens).chain(others))
    }

    pub fn stepped(&self, step: &Shared) -> Self {
        let mut rig = self.clone();
        let pose = &mut rig.camera.camera_from_table;
        pose.rotation = Rotation3::new(step.fixed_rows::<3>(0).into_owned()) * pose.rotation;
        pose.translation.vector += step.fixed_rows::<3>(3);
        let lens = &mut rig.camera.lens;
        lens.fx *= step[FOCAL].exp();
        lens.fy *= (step[FOCAL] + step[PIXEL_SHAPE]).exp();
        lens.cx += step[CENTRE];
        lens.cy += step[CENTRE + 1];
        lens.coefficients.resize(lens.coefficients.len().max(2), 0.0);
        lens.coefficients[0] += step[RADIAL];
        lens.coefficients[1] += step[RADIAL + 1];
        rig.bleed_mm += step[BLEED];
        rig.chip_height_mm += step[CHIP_HEIGHT];
        rig.piece_scale *= step[PIECE_SCALE].exp();
        rig
    }

    pub fn scale_of(&self, printed: Printed) -> f64 {
        if matches!(printed, Printed::CornerCard(_)) { self.card_scale } else { self.piece_scale }
    }

    /// How far a thing's tags are above whatever it rests on, apart from a topper's mast.
    pub fn thickness(&self, printed: Printed) -> f64 {
        if matches!(printed, Printed::Chip(..)) { self.chip_height_mm } else { 0.0 }
    }
}

/// Which unknowns the picture is left to decide. Each that is free costs accuracy where it was already right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Freedom {
    pub lens: bool,
    pub pixel_shape: bool,
    pub piece_scale: bool,
}

/// What is believed of the shared unknowns before looking.
#[derive(Clone, Debug, PartialEq)]
pub struct Prior {
    pub mean: Shared,
    /// The inverse of the covariance.
    pub information: SharedMatrix,
}

impl Prior {
    /// Seen from straight above, focal length barely shows, so even a free one is held loosely near the rig's.
    pub fn around(rig: &Rig, freedom: Freedom) -> Self {
        let looseness = |is_free: bool| if is_free { 1.0 } else { 1e-4 };
        let side = f64::from(rig.camera.lens.width.max(rig.camera.lens.height));
        let mut sigma = Shared::repeat(f64::INFINITY);
        sigma[FOCAL] = 0.15 * looseness(freedom.lens);
        sigma.fixed_rows_mut::<2>(CENTRE).fill(0.008 * side * looseness(freedom.lens));
        sigma.fixed_rows_mut::<2>(RADIAL).fill(0.2 * looseness(freedom.lens));
        sigma[BLEED] = 0.1;
        sigma[CHIP_HEIGHT] = 1.5;
        sigma[PIXEL_SHAPE] = 0.1 * looseness(freedom.pixel_shape);
        sigma[PIECE_SCALE] = PIECE_SCALE_SIGMA * looseness(freedom.piece_scale);
        Self { mean: rig.unknowns(), information: SharedMatrix::from_diagonal(&sigma.map(|sigma| sigma.powi(-2))) }
    }

    pub fn free_piece_scale(&mut self, ratio: f64) {
        self.mean[PIECE_SCALE] = ratio.ln();
        self.information[(PIECE_SCALE, PIECE_SCALE)] = PIECE_SCALE_SIGMA.powi(-2);
    }

    /// All that a fit has learnt but the camera's pose.
    pub fn after(rig: &Rig, covariance: &SharedMatrix) -> Option<Self> {
        const KEPT: usize = SHARED - FOCAL;
        let kept = covariance.fixed_view::<KEPT, KEPT>(FOCAL, FOCAL).into_owned();
        let mut information = SharedMatrix::zeros();
        information.fixed_view_mut::<KEPT, KEPT>(FOCAL, FOCAL).copy_from(&kept.cholesky()?.inverse());
        Some(Self { mean: rig.unknowns(), information })
    }
}
