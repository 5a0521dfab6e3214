//! Robust least squares for one camera and the poses of everything it sees, together.
//!
//! Each thing's own unknowns touch only its own tags, so they are eliminated first (the Schur complement) and the cost
//! grows in proportion to the number of things.

use nalgebra::{Rotation3, SMatrix, SVector, Vector2, Vector3};

use tablesight_core::geometry::{Camera, VisionFrame, VisionSpot};
use tablesight_core::tags::Printed;

use crate::sighting::{Pose, Sighting};

// The shared unknowns, after the camera's turn (0 to 2) and shift (3 to 5).
pub const FOCAL: usize = 6;
pub const CENTRE: usize = 7;
pub const RADIAL: usize = 9;
pub const BLEED: usize = 11;
pub const CHIP_HEIGHT: usize = 12;
pub const SHARED: usize = 13;
pub type Shared = SVector<f64, SHARED>;
pub type SharedMatrix = SMatrix<f64, SHARED, SHARED>;
/// A thing's own unknowns: x, y, z, heading, and its slope two ways.
const OWN: usize = 6;
type Own = SVector<f64, OWN>;
type OwnMatrix = SMatrix<f64, OWN, OWN>;
type Coupling = SMatrix<f64, SHARED, OWN>;

/// Steps for numerical derivatives.
const SHARED_STEPS: [f64; SHARED] = [1e-7, 1e-7, 1e-7, 1e-4, 1e-4, 1e-4, 1e-7, 1e-4, 1e-4, 1e-7, 1e-7, 1e-4, 1e-4];
const OWN_STEPS: [f64; OWN] = [1e-4, 1e-4, 1e-4, 1e-6, 1e-6, 1e-6];
/// A tag whose corners miss by this many standard errors counts half.
const OUTLIER: f64 = 3.0;

/// The camera, and the other unknowns that all things share.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    pub camera: Camera<VisionFrame>,
    pub print_scale: f64,
    /// How far white spreads into black.
    pub bleed_mm: f64,
    /// The thickness of a token.
    pub chip_height_mm: f64,
}

impl Rig {
    /// The shared unknowns. The pose has no priors, so it reads as zero.
    pub fn unknowns(&self) -> Shared {
        let lens = &self.camera.lens;
        let k = |index: usize| lens.coefficients.get(index).copied().unwrap_or(0.0);
        let rest = [lens.fx.ln(), lens.cx, lens.cy, k(0), k(1), self.bleed_mm, self.chip_height_mm];
        Shared::from_iterator([0.0; FOCAL].into_iter().chain(rest))
    }

    fn stepped(&self, step: &Shared) -> Self {
        let mut rig = self.clone();
        let (pose, lens) = (&mut rig.camera.camera_from_table, &mut rig.camera.lens);
        pose.rotation = Rotation3::new(step.fixed_rows::<3>(0).into_owned()) * pose.rotation;
        pose.translation.vector += step.fixed_rows::<3>(3);
        (lens.fx, lens.fy) = (lens.fx * step[FOCAL].exp(), lens.fy * step[FOCAL].exp());
        (lens.cx, lens.cy) = (lens.cx + step[CENTRE], lens.cy + step[CENTRE + 1]);
        lens.coefficients.resize(lens.coefficients.len().max(2), 0.0);
        lens.coefficients[0] += step[RADIAL];
        lens.coefficients[1] += step[RADIAL + 1];
        rig.bleed_mm += step[BLEED];
        rig.chip_height_mm += step[CHIP_HEIGHT];
        rig
    }

    /// How far a thing's tags are above whatever it rests on, apart from a topper's mast.
    pub fn thickness(&self, printed: Printed) -> f64 {
        if matches!(printed, Printed::Chip(..)) { self.chip_height_mm } else { 0.0 }
    }
}

/// What is believed of the shared unknowns before looking.
#[derive(Clone, Debug, PartialEq)]
pub struct Prior {
    pub mean: Shared,
    /// The inverse of the covariance.
    pub certainty: SharedMatrix,
}

/// One thing to be placed.
#[derive(Clone, Debug)]
pub struct Item {
    pub sighting: Sighting,
    /// Its height leaves out [`Rig::thickness`].
    pub pose: Pose,
    /// How much it rises along x and y.
    pub slope: Vector2<f64>,
    /// Where it is thought to be, with a standard deviation for each of x, y and z.
    pub expected: VisionSpot,
    pub doubt_mm: Vector3<f64>,
    /// It may be far above its expected height, on scenery.
    pub may_be_raised: bool,
}

impl Item {
    pub const SURE_MM: f64 = 1e-3;
    pub const UNKNOWN_MM: f64 = 1e4;

    /// A thing anywhere at the height of `pose`.
    pub fn level(sighting: Sighting, pose: Pose) -> Self {
        let doubt_mm = Vector3::new(Self::UNKNOWN_MM, Self::UNKNOWN_MM, Self::SURE_MM);
        Self { sighting, pose, slope: Vector2::zeros(), expected: pose.at, doubt_mm, may_be_raised: false }
    }

    fn unknowns(&self) -> Own {
        let Pose { at, heading } = self.pose;
        Own::new(at.x, at.y, at.z, heading, self.slope.x, self.slope.y)
    }

    fn set_unknowns(&mut self, own: &Own) {
        (self.pose, self.slope) = (pose_in(own), own.fixed_rows::<2>(4).into());
    }

    /// For each tag, how far its corners are from where `rig` and `own` put them, in standard errors.
    fn misses(&self, rig: &Rig, own: &Own) -> Vec<SVector<f64, 8>> {
        const BEHIND_THE_CAMERA: [f64; 2] = [1e4; 2];
        let (pose, thickness) = (pose_in(own), rig.thickness(self.sighting.printed));
        let lifted = |flat: VisionSpot| {
            flat.at_height(flat.z + thickness + own[4] * (flat.x - own[0]) + own[5] * (flat.y - own[1]))
        };
        let misses = self.sighting.readings.iter().map(|reading| {
            let corners = pose.corners(self.sighting.tag(reading), rig.print_scale, rig.bleed_mm).map(lifted);
            let misses = corners.into_iter().zip(reading.quad.0).flat_map(|(corner, seen)| {
                let expected = rig.camera.direction_to(corner).map(|direction| rig.camera.lens.pixel_of(direction));
                expected.map_or(BEHIND_THE_CAMERA, |expected| [expected.x - seen.x, expected.y - seen.y])
            });
            SVector::from_iterator(misses) / reading.noise_px
        });
        misses.collect()
    }

    /// The prior's cost, and for each unknown its offset and weight.
    fn pull(&self, own: &Own) -> (f64, Own, Own) {
        // Paper on a table is level to a fraction of a degree, and paper on a folded mast to a few degrees.
        let slope = if self.sighting.printed.is_topper() { 0.06 } else { 0.004 };
        let offset = own - Own::new(self.expected.x, self.expected.y, self.expected.z, 0.0, 0.0, 0.0);
        let doubt = Own::new(self.doubt_mm.x, self.doubt_mm.y, self.doubt_mm.z, f64::INFINITY, slope, slope);
        let mut weight = doubt.map(|doubt| doubt.powi(-2));
        let mut costs = offset.component_mul(&offset).component_mul(&weight);
        if self.may_be_raised {
            weight.z /= 1.0 + costs.z;
            costs.z = costs.z.ln_1p();
        }
        (costs.sum(), offset, weight)
    }
}

fn pose_in(own: &Own) -> Pose {
    Pose { at: VisionSpot::new(own[0], own[1], own[2]), heading: own[3] }
}

/// A least-squares problem and its present answer.
pub struct Fit {
    pub rig: Rig,
    /// With none, the rig is held as it is.
    pub prior: Option<Prior>,
    pub items: Vec<Item>,
    /// The readings' errors are this many times what they claim.
    pub noise_factor: f64,
}

/// One item's part of the normal equations.
struct Block {
    own: OwnMatrix,
    slope: Own,
    coupling: Coupling,
}

/// How sure a fit is.
pub struct Doubt {
    pub shared: SharedMatrix,
    /// For each item, the covariance of its own unknowns, x, y and z first, if the rig were exact.
    pub own: Vec<OwnMatrix>,
    /// For each item, how those follow an error in the shared unknowns.
    pub follows: Vec<SMatrix<f64, OWN, SHARED>>,
}

impl Fit {
    /// Levenberg-Marquardt.
    pub fn solve(&mut self) {
        let mut damping = 1e-6;
        let mut cost = self.cost(&self.rig, self.items.iter().map(Item::unknowns));
        for _ in 0..40 {
            let (normal, slope, blocks) = self.linearise(self.prior.is_some());
            let before = cost;
            while damping < 1e6 {
                if let Some((rig, owns)) = self.try_step(&normal, &slope, &blocks, damping) {
                    let tried = self.cost(&rig, owns.iter().copied());
                    if tried <= cost {
                        (self.rig, cost, damping) = (rig, tried, damping / 20.0);
                        self.items.iter_mut().zip(owns).for_each(|(item, own)| item.set_unknowns(&own));
                        break;
                    }
                }
                damping = (damping * 20.0).max(1e-9);
            }
            if before - cost < 0.02 {
                break;
            }
        }
    }

    /// The typical miss of a tag's corners, in the standard errors that the readings claim.
    pub fn typical_miss(&self) -> f64 {
        let misses = self.items.iter().flat_map(|item| item.misses(&self.rig, &item.unknowns()));
        // Of a tag's eight numbers, about three are spent on its own pose.
        super::median(misses.map(|miss| (miss.norm_squared() / 5.0).sqrt())).unwrap_or(f64::INFINITY)
    }

    pub fn doubt(&self) -> Option<Doubt> {
        let (mut normal, _, blocks) = self.linearise(true);
        let (mut own, mut follows) = (Vec::new(), Vec::new());
        for block in blocks {
            let inverse = block.own.cholesky()?.inverse();
            normal -= block.coupling * inverse * block.coupling.transpose();
            own.push(inverse);
            follows.push(-inverse * block.coupling.transpose());
        }
        let shared = if self.prior.is_some() { normal.cholesky()?.inverse() } else { SharedMatrix::zeros() };
        Some(Doubt { shared, own, follows })
    }

    /// A tag's cost and weight under the Cauchy loss.
    fn robust(&self, miss: &SVector<f64, 8>) -> (f64, f64) {
        let (variance, knee) = (self.noise_factor.powi(2), 8.0 * OUTLIER * OUTLIER);
        let share = miss.norm_squared() / variance / knee;
        (knee * share.ln_1p(), 1.0 / (variance * (1.0 + share)))
    }

    fn cost(&self, rig: &Rig, owns: impl Iterator<Item = Own>) -> f64 {
        let shared = self.prior.as_ref().map_or(0.0, |prior| {
            let offset = rig.unknowns() - prior.mean;
            offset.dot(&(prior.certainty * offset))
        });
        let own = self.items.iter().zip(owns).map(|(item, own)| {
            item.pull(&own).0 + item.misses(rig, &own).iter().map(|miss| self.robust(miss).0).sum::<f64>()
        });
        shared + own.sum::<f64>()
    }

    fn linearise(&self, with_rig: bool) -> (SharedMatrix, Shared, Vec<Block>) {
        let (mut normal, mut slope) = match &self.prior {
            Some(prior) => (prior.certainty, prior.certainty * (self.rig.unknowns() - prior.mean)),
            None => (SharedMatrix::zeros(), Shared::zeros()),
        };
        let nudged = |index: usize| self.rig.stepped(&Shared::ith(index, SHARED_STEPS[index]));
        let rigs: Vec<Rig> = (0..if with_rig { SHARED } else { 0 }).map(nudged).collect();
        let mut blocks = Vec::with_capacity(self.items.len());
        for item in &self.items {
            let unknowns = item.unknowns();
            let (_, offset, weight) = item.pull(&unknowns);
            let mut block = Block {
                own: OwnMatrix::from_diagonal(&weight),
                slope: offset.component_mul(&weight),
                coupling: Coupling::zeros(),
            };
            let by_rig: Vec<_> = rigs.iter().map(|rig| item.misses(rig, &unknowns)).collect();
            let by_pose: [_; OWN] =
                std::array::from_fn(|index| item.misses(&self.rig, &(unknowns + Own::ith(index, OWN_STEPS[index]))));
            for (tag, miss) in item.misses(&self.rig, &unknowns).iter().enumerate() {
                let weight = self.robust(miss).1;
                let own =
                    SMatrix::<f64, 8, OWN>::from_fn(|row, at| (by_pose[at][tag][row] - miss[row]) / OWN_STEPS[at]);
                block.own += own.tr_mul(&own) * weight;
                block.slope += own.tr_mul(miss) * weight;
                if with_rig {
                    let shared = SMatrix::<f64, 8, SHARED>::from_fn(|row, at| {
                        (by_rig[at][tag][row] - miss[row]) / SHARED_STEPS[at]
                    });
                    block.coupling += shared.tr_mul(&own) * weight;
                    normal += shared.tr_mul(&shared) * weight;
                    slope += shared.tr_mul(miss) * weight;
                }
            }
            blocks.push(block);
        }
        (normal, slope, blocks)
    }

    fn try_step(
        &self,
        normal: &SharedMatrix,
        slope: &Shared,
        blocks: &[Block],
        damping: f64,
    ) -> Option<(Rig, Vec<Own>)> {
        let mut normal = normal + SharedMatrix::from_diagonal(&(normal.diagonal() * damping));
        let mut slope = *slope;
        let mut inverses = Vec::with_capacity(blocks.len());
        for block in blocks {
            let inverse =
                (block.own + OwnMatrix::from_diagonal(&(block.own.diagonal() * damping))).cholesky()?.inverse();
            normal -= block.coupling * inverse * block.coupling.transpose();
            slope -= block.coupling * (inverse * block.slope);
            inverses.push(inverse);
        }
        let step = if self.prior.is_some() { -normal.cholesky()?.solve(&slope) } else { Shared::zeros() };
        let owns = self.items.iter().zip(blocks).zip(inverses);
        let owns = owns
            .map(|((item, block), inverse)| item.unknowns() - inverse * (block.slope + block.coupling.tr_mul(&step)));
        Some((self.rig.stepped(&step), owns.collect()))
    }
}
