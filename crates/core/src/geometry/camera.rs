//! A lens in its place over the table.

use std::marker::PhantomData;

use nalgebra::{IsometryMatrix3, Point3, Rotation3, Translation3, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::{GameFrame, Lens, Pixel, Point, TableFrame, Transform};

/// Everything needed to go between the table and the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Camera<F = GameFrame> {
    pub lens: Lens,
    /// The camera's frame has x right, y down and z forwards.
    pub camera_from_table: IsometryMatrix3<f64>,
    /// The picture is flipped left to right.
    pub mirrored: bool,
    #[serde(skip)]
    pub frame: PhantomData<F>,
}

impl<F: TableFrame> Camera<F> {
    /// A camera at `from` looking at `at`. With no `roll` (radians), the table's x axis runs to the picture's right.
    pub fn looking(lens: Lens, from: Point<F>, at: Point<F>, roll: f64) -> Self {
        let forwards = Point3::from(at) - Point3::from(from);
        let table_from_camera = Rotation3::face_towards(&forwards, &-Vector3::y());
        let rotation = Rotation3::from_axis_angle(&Vector3::z_axis(), roll) * table_from_camera.inverse();
        let translation = Translation3::from(-(rotation * Point3::from(from).coords));
        Self {
            lens,
            camera_from_table: IsometryMatrix3::from_parts(translation, rotation),
            mirrored: false,
            frame: PhantomData,
        }
    }

    pub fn in_frame<To: TableFrame>(&self, transform: &Transform<To, F>) -> Camera<To> {
        let camera_from_table = self.camera_from_table * transform.isometry.inverse();
        Camera { lens: self.lens.clone(), camera_from_table, mirrored: self.mirrored, frame: PhantomData }
    }

    pub fn position(&self) -> Point<F> {
        self.camera_from_table.inverse_transform_point(&Point3::origin()).into()
    }

    /// Where a place appears, which may be outside the picture. `None` behind the camera or far out of view.
    pub fn pixel_of(&self, spot: Point<F>) -> Option<Pixel> {
        let direction = self.direction_to(spot)?;
        self.lens.holds_for(direction).then(|| self.lens.pixel_of(direction))
    }

    /// The place at height `z` that appears at `pixel`. `None` above the horizon.
    pub fn spot_at(&self, pixel: Pixel, z: f64) -> Option<Point<F>> {
        let direction = self.direction_at(pixel)?;
        let ray = self.camera_from_table.inverse_transform_vector(&direction.push(1.0));
        let origin = Point3::from(self.position());
        let along = (z - origin.z) / ray.z;
        (along.is_finite() && along > 0.0).then(|| (origin + ray * along).into())
    }

    /// Whether a place appears inside the picture.
    pub fn sees(&self, spot: Point<F>) -> bool {
        let within = |at: f64, side: u32| (0.0..f64::from(side)).contains(&at);
        self.pixel_of(spot).is_some_and(|at| within(at.x, self.lens.width) && within(at.y, self.lens.height))
    }

    /// The direction that the lens is given for a place. `None` behind the camera.
    pub fn direction_to(&self, spot: Point<F>) -> Option<Vector2<f64>> {
        let seen = self.camera_from_table * Point3::from(spot);
        (seen.z > 1.0).then(|| self.mirror(seen.xy().coords / seen.z))
    }

    /// The direction of a pixel, as (x/z, y/z) in the camera's frame.
    pub fn direction_at(&self, pixel: Pixel) -> Option<Vector2<f64>> {
        Some(self.mirror(self.lens.direction_of(pixel)?))
    }

    fn mirror(&self, direction: Vector2<f64>) -> Vector2<f64> {
        if self.mirrored { Vector2::new(-direction.x, direction.y) } else { direction }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Spot, VisionFromGame};

    fn overhead() -> Camera {
        Camera::looking(Lens::ordinary(1920, 1080), Spot::new(600.0, 400.0, 1200.0), Spot::on_table(600.0, 400.0), 0.0)
    }

    #[test]
    fn from_above_x_runs_right_and_y_runs_up() {
        let pixel = overhead().pixel_of(Spot::on_table(700.0, 500.0)).unwrap();
        assert!(pixel.x > 1000.0 && pixel.y < 500.0, "{pixel:?}");
    }

    #[test]
    fn a_pixel_leads_back_to_its_place_mirrored_or_not() {
        for mirrored in [false, true] {
            let camera = Camera { mirrored, ..overhead() };
            let spot = Spot::new(100.0, 650.0, 60.0);
            assert!(camera.spot_at(camera.pixel_of(spot).unwrap(), 60.0).unwrap().distance_to(spot) < 1e-4);
        }
    }

    #[test]
    fn a_place_keeps_its_pixel_when_both_change_frame() {
        let transform = VisionFromGame::new(std::f64::consts::FRAC_PI_2, 1000.0, -20.0);
        let spot = Spot::new(100.0, 650.0, 60.0);
        let moved = spot.in_frame(&transform);
        assert!(moved.distance_to(Point::new(350.0, 80.0, 60.0)) < 1e-9, "{moved:?}");
        let pixel = overhead().in_frame(&transform).pixel_of(moved).unwrap();
        assert!(pixel.distance_to(overhead().pixel_of(spot).unwrap()) < 1e-6);
    }
}
