//! Values that change over time, eased from one key moment to the next.

use tablesight_core::geometry::Camera;

use crate::{Arm, CameraEffects, Prop};

pub trait Blend: Clone + PartialEq {
    /// `share` of the way to `other`.
    fn blend(&self, other: &Self, share: f64) -> Self;
}

/// Before its first key it has the first value, and after its last key the last.
pub struct Keyframes<T> {
    keys: Vec<(f64, T)>,
}

impl<T: Blend> Keyframes<T> {
    pub fn new(value: T) -> Self {
        Self { keys: vec![(0.0, value)] }
    }

    pub fn end_s(&self) -> f64 {
        self.keys[self.keys.len() - 1].0
    }

    pub fn last(&self) -> &T {
        &self.keys[self.keys.len() - 1].1
    }

    /// Arrives at `value` by `time_s`, or at once if the track already runs later than that.
    pub fn key(&mut self, time_s: f64, value: T) {
        self.keys.push((time_s.max(self.end_s()), value));
    }

    /// Stays as it is until `time_s`.
    pub fn hold(&mut self, time_s: f64) {
        self.key(time_s, self.last().clone());
    }

    pub fn at(&self, time_s: f64) -> T {
        let next = self.keys.partition_point(|(key_s, _)| *key_s <= time_s);
        let (from_s, from) = &self.keys[next.saturating_sub(1)];
        match self.keys.get(next) {
            Some((to_s, to)) if to != from && time_s > *from_s => {
                let share = (time_s - from_s) / (to_s - from_s);
                from.blend(to, share * share * (3.0 - 2.0 * share))
            }
            _ => from.clone(),
        }
    }
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// Things appear and vanish on their keys.
impl<T: Blend> Blend for Option<T> {
    fn blend(&self, other: &Self, share: f64) -> Self {
        self.as_ref().map(|from| other.as_ref().map_or_else(|| from.clone(), |to| from.blend(to, share)))
    }
}

impl Blend for Prop {
    fn blend(&self, other: &Self, share: f64) -> Self {
        let heading = mix(self.heading, other.heading, share);
        let tilt = mix(self.tilt, other.tilt, share);
        Self { at: self.at.lerp(other.at, share), heading, tilt, ..*self }
    }
}

impl Blend for Arm {
    fn blend(&self, other: &Self, share: f64) -> Self {
        Self { hand: self.hand.lerp(other.hand, share), ..*self }
    }
}

impl Blend for CameraEffects {
    fn blend(&self, other: &Self, share: f64) -> Self {
        Self { exposure: mix(self.exposure, other.exposure, share), ..*self }
    }
}

impl Blend for Camera {
    fn blend(&self, other: &Self, share: f64) -> Self {
        // Quaternions, because the angle between two nearly equal matrices is ill-conditioned.
        let pose = |camera: &Self| nalgebra::convert::<_, nalgebra::Isometry3<f64>>(camera.camera_from_table.inverse());
        let between = pose(self).lerp_slerp(&pose(other), share).inverse();
        Self { camera_from_table: nalgebra::convert(between), ..self.clone() }
    }
}
