//! A rough camera from the corner cards alone, good enough for the fit to start from.

use std::marker::PhantomData;

use nalgebra::{IsometryMatrix3, Matrix2, Matrix3, Rotation3, Translation3, Vector3};

use tablesight_core::geometry::{Camera, Lens, Pixel, VisionFrame};

use crate::detect::{Detection, Quad};

/// `cards` are three or four corner cards, starting with 0 and 1.
///
/// A tag's apparent size gives its distance, and the table is the plane through the cards. The pose of a single tag
/// would not do: it flips when the tag faces the camera.
pub fn camera_over(cards: &[Detection], lens: Lens, mirrored: bool, print_scale: f64) -> Option<Camera<VisionFrame>> {
    let ray = |pixel| {
        let direction = lens.direction_of(pixel)?;
        Some(Vector3::new(if mirrored { -direction.x } else { direction.x }, direction.y, 1.0).normalize())
    };
    let place = |card: &Detection| {
        let mut distance = 0.0;
        for measured in &card.tags {
            distance += card.tag(measured).size_mm * print_scale / widest_angle(&measured.quad, &ray)?;
        }
        Some(ray(card.centre())? * distance / card.tags.len() as f64)
    };
    let places: Vec<Vector3<f64>> = cards.iter().map(place).collect::<Option<_>>()?;
    let middle = places.iter().sum::<Vector3<f64>>() / places.len() as f64;
    let scatter: Matrix3<f64> = places.iter().map(|place| (place - middle) * (place - middle).transpose()).sum();
    let axes = scatter.try_symmetric_eigen(1e-9, 100)?;
    let normal = axes.eigenvectors.column(axes.eigenvalues.imin()).into_owned();
    let up = if normal.dot(&middle) < 0.0 { normal } else { -normal };
    let on_plane = |place: &Vector3<f64>| place * (middle.dot(&up) / place.dot(&up));
    let origin = on_plane(places.first()?);
    let x = (on_plane(places.get(1)?) - origin).try_normalize(1e-6)?;
    let rotation = Rotation3::from_basis_unchecked(&[x, up.cross(&x), up]);
    Some(Camera {
        lens,
        camera_from_table: IsometryMatrix3::from_parts(Translation3::from(origin), rotation),
        mirrored,
        frame: PhantomData,
    })
}

/// The angle that a tag's width spans along its one direction that is not foreshortened.
fn widest_angle(quad: &Quad, ray: &impl Fn(Pixel) -> Option<Vector3<f64>>) -> Option<f64> {
    let span = |x: f64, y: f64| Some(ray(quad.pixel_at(x, y))? - ray(quad.pixel_at(-x, -y))?);
    let (across, up) = (span(1.0, 0.0)?, span(0.0, 1.0)?);
    let gram = Matrix2::new(across.norm_squared(), across.dot(&up), across.dot(&up), up.norm_squared());
    let half_trace = gram.trace() / 2.0;
    Some((half_trace + (half_trace.powi(2) - gram.determinant()).max(0.0).sqrt()).sqrt()).filter(|angle| *angle > 0.0)
}
