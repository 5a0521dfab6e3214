//! One printed thing in a fit: its own unknowns, and how far its tags are from where those put them.

use nalgebra::{SVector, Vector2, Vector3};

use tablesight_core::geometry::VisionSpot;
use tablesight_core::tags::Printed;

use super::pose::Pose;
use super::rig::Rig;
use crate::detect::{Detection, UNIT_CORNERS};

/// x, y, z, heading, the slope along and across the paper, and how far its left and right ends curl up.
pub const OWN: usize = 8;
pub type Own = SVector<f64, OWN>;
const SLOPE: usize = 4;
const CURL: usize = 6;

/// Steps for numerical derivatives.
pub const OWN_STEPS: [f64; OWN] = [1e-4, 1e-4, 1e-4, 1e-6, 1e-6, 1e-6, 1e-4, 1e-4];

#[derive(Clone, Debug)]
pub struct Item {
    pub detection: Detection,
    /// Its height leaves out [`Rig::thickness`].
    pub pose: Pose,
    pub slope: Vector2<f64>,
    pub curl_mm: Vector2<f64>,
    /// Where it is thought to be, with a standard deviation for each of x, y and z.
    pub expected: VisionSpot,
    pub sigma_mm: Vector3<f64>,
    /// It may be far above its expected height, on scenery.
    pub may_be_raised: bool,
}

impl Item {
    pub const SURE_MM: f64 = 1e-3;
    pub const UNKNOWN_MM: f64 = 1e4;

    /// A thing anywhere at the height of `pose`.
    pub fn level(detection: Detection, pose: Pose) -> Self {
        let sigma_mm = Vector3::new(Self::UNKNOWN_MM, Self::UNKNOWN_MM, Self::SURE_MM);
        let flat = Vector2::zeros();
        Self { detection, pose, slope: flat, curl_mm: flat, expected: pose.at, sigma_mm, may_be_raised: false }
    }

    pub fn unknowns(&self) -> Own {
        let Pose { at, heading } = self.pose;
        Own::from([at.x, at.y, at.z, heading, self.slope.x, self.slope.y, self.curl_mm.x, self.curl_mm.y])
    }

    pub fn set_unknowns(&mut self, own: &Own) {
        self.pose = Pose { at: VisionSpot::new(own[0], own[1], own[2]), heading: own[3] };
        self.slope = own.fixed_rows::<2>(SLOPE).into();
        self.curl_mm = own.fixed_rows::<2>(CURL).into();
    }

    /// For each tag, how far its corners are from where `rig` and `own` put them, in standard errors.
    pub fn residuals(&self, rig: &Rig, own: &Own) -> Vec<SVector<f64, 8>> {
        const BEHIND_THE_CAMERA: [f64; 2] = [1e4; 2];
        let printed = self.detection.printed;
        let scale = rig.scale_of(printed);
        let half_length = printed.paper_mm().0 * scale / 2.0;
        let (sin, cos) = own[3].sin_cos();
        let on_paper = |along: f64, across: f64| {
            // Each end is a parabola, which also draws it in a little.
            let bend = own[CURL + usize::from(along > 0.0)] / (half_length * half_length);
            let rise = bend * along * along + own[SLOPE] * along + own[SLOPE + 1] * across;
            let along = along - 2.0 / 3.0 * bend * bend * along.powi(3);
            let z = own[2] + rig.thickness(printed) + rise;
            VisionSpot::new(own[0] + along * cos - across * sin, own[1] + along * sin + across * cos, z)
        };
        let of_tags = self.detection.tags.iter().map(|measured| {
            let tag = self.detection.tag(measured);
            let half = tag.size_mm * scale / 2.0 - rig.bleed_mm;
            let residuals = UNIT_CORNERS.into_iter().zip(measured.quad.0).flat_map(|((x, y), seen)| {
                let direction = rig.camera.direction_to(on_paper(tag.offset_mm * scale + x * half, y * half));
                let expected = direction.map(|direction| rig.camera.lens.pixel_of(direction));
                expected.map_or(BEHIND_THE_CAMERA, |expected| [expected.x - seen.x, expected.y - seen.y])
            });
            SVector::from_iterator(residuals) / measured.noise_px
        });
        of_tags.collect()
    }

    /// The prior's cost, and for each unknown its offset and weight.
    pub fn prior_cost(&self, own: &Own) -> (f64, Own, Own) {
        // Paper on a table is level to a fraction of a degree, and paper on a folded mast to a few degrees.
        let (slope, curl_mm) = match self.detection.printed {
            Printed::Topper(_) | Printed::SmallTopper(_) => (0.06, Self::SURE_MM),
            Printed::Chip(..) | Printed::Marker(_) => (0.004, Self::SURE_MM),
            Printed::BaseCard(_) | Printed::CornerCard(_) => (0.004, 3.0),
        };
        let mut offset = *own;
        offset
            .fixed_rows_mut::<3>(0)
            .copy_from(&(own.xyz() - Vector3::new(self.expected.x, self.expected.y, self.expected.z)));
        let [x, y, z] = self.sigma_mm.into();
        let mut weight =
            Own::from([x, y, z, f64::INFINITY, slope, slope, curl_mm, curl_mm]).map(|sigma| sigma.powi(-2));
        let mut costs = offset.component_mul(&offset).component_mul(&weight);
        if self.may_be_raised {
            weight[2] /= 1.0 + costs[2];
            costs[2] = costs[2].ln_1p();
        }
        (costs.sum(), offset, weight)
    }
}
