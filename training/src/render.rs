//! Casts rays into a scene, and labels what they show.

use crate::chance::Colour;
use crate::scene::{SIDE, Scene, Solid};
use crate::shape::Point;
use crate::surface::{Place, noise};

/// Rays along the side of a pixel.
const FINE: usize = 2;
const RAYS: usize = SIDE * FINE;
/// Classes 1 to 6 are values.
const NOT_A_DIE: f32 = 0.0;
const HIDDEN_DIE: f32 = 7.0;

#[derive(Clone, Copy)]
struct Sample {
    colour: Colour,
    height: f32,
    solid: Option<usize>,
}

/// The sRGB pixels, and for each solid: the middle of its top, its edge and its class.
pub fn render(scene: &Scene) -> (Vec<u8>, Vec<[f32; 4]>) {
    let table_from_picture = scene.table_from_picture();
    let place_of = |ray: usize| {
        table_from_picture * Place::new((ray % RAYS) as f32 + 0.5, (ray / RAYS) as f32 + 0.5) / FINE as f32
    };
    let shadows = shadows(scene);
    let lit = |ray: usize| shadows[ray / RAYS / FINE * SIDE + ray % RAYS / FINE];
    let table = |ray: usize| {
        let light = scene.ambient * (0.75 + 0.25 * lit(ray)) + scene.lamp * scene.to_lamp.z * lit(ray);
        Sample { colour: scene.table.colour_at(place_of(ray)).component_mul(&light), height: 0.0, solid: None }
    };
    let mut samples: Vec<Sample> = (0..RAYS * RAYS).map(table).collect();
    for (index, solid) in scene.solids.iter().enumerate() {
        let unturn = solid.turn.inverse();
        let way = unturn * -scene.to_camera;
        for ray in rays_round(scene, solid) {
            let from = unturn * (place_of(ray).push(0.0) - solid.middle);
            if let Some(at) = solid.shape.hit(solid.half, from, way)
                && at.z + solid.middle.z >= samples[ray].height
            {
                let lit = if solid.half.z < 2.0 { lit(ray) } else { 1.0 };
                samples[ray] =
                    Sample { colour: shade(scene, solid, at, lit), height: at.z + solid.middle.z, solid: Some(index) };
            }
        }
    }
    // Dice first, since only so many labels are kept.
    let labels = (0..scene.solids.len()).rev().map(|index| label(scene, index, &samples));
    (pixels(&samples), labels.collect())
}

/// How much of the lamp reaches the table in each pixel. The shadows are those of upright cylinders.
fn shadows(scene: &Scene) -> Vec<f32> {
    let table_from_picture = scene.table_from_picture();
    let place_of = |pixel: usize| table_from_picture * Place::new((pixel % SIDE) as f32, (pixel / SIDE) as f32);
    let passing_shade = |pixel: usize| (4.0 * noise(place_of(pixel) / 150.0 + scene.table.shift) - 0.4).clamp(0.0, 1.0);
    let mut lit: Vec<f32> = (0..SIDE * SIDE).map(passing_shade).collect();
    for solid in scene.solids.iter().filter(|solid| solid.half.z > 2.0) {
        let height = solid.middle.z + solid.half.z;
        let reach = -scene.to_lamp.xy() / scene.to_lamp.z * height;
        let radius = 1.1 * solid.half.xy().min();
        let blur = 1.0 + scene.softness * height;
        for (pixel, lit) in lit.iter_mut().enumerate() {
            let from_foot = place_of(pixel) - solid.middle.xy();
            let along = (from_foot.dot(&reach) / (reach.norm_squared() + 1e-6)).clamp(0.0, 1.0);
            *lit *= (0.5 + ((from_foot - reach * along).norm() - radius) / blur).clamp(0.0, 1.0);
        }
    }
    lit
}

fn rays_round(scene: &Scene, solid: &Solid) -> impl Iterator<Item = usize> + use<> {
    let corner =
        |bits: usize| Point::from_fn(|axis, _| solid.half[axis] * if bits >> axis & 1 == 0 { -1.0 } else { 1.0 });
    let corners = (0..8).map(|bits| scene.pixel_of(solid.middle + solid.turn * corner(bits)) * FINE as f32);
    let least = corners.clone().fold(Place::repeat(f32::MAX), |least, corner| least.inf(&corner));
    let most = corners.fold(Place::repeat(f32::MIN), |most, corner| most.sup(&corner));
    let span = move |axis: usize| least[axis] as usize..(most[axis].ceil() as usize).min(RAYS);
    span(1).flat_map(move |row| span(0).map(move |column| row * RAYS + column))
}

fn shade(scene: &Scene, solid: &Solid, at: Point, lit: f32) -> Colour {
    let mut colour = solid.surface.colour_at(at.xy() + Place::repeat(at.z - solid.half.z));
    let mut normal = solid.shape.normal(solid.half, at);
    if let Some(pips) = &solid.pips {
        pips.apply(at / solid.half.x, solid.turn.inverse() * -scene.to_camera, &mut colour, &mut normal);
    }
    let normal = solid.turn * normal;
    let light = scene.ambient * (0.65 + 0.35 * normal.z) + scene.lamp * normal.dot(&scene.to_lamp).max(0.0) * lit;
    let (strength, tightness) = solid.gloss;
    let highlight = normal.dot(&(scene.to_lamp + scene.to_camera).normalize()).max(0.0).powi(tightness);
    // A flat face that mirrors the lamp is washed out, but not past reading.
    let strength = if normal.z > 0.995 { 0.15 * strength } else { 2.0 * strength };
    colour.component_mul(&light) + scene.lamp * strength * highlight + scene.ambient * 0.02 * strength
}

fn label(scene: &Scene, index: usize, samples: &[Sample]) -> [f32; 4] {
    let solid = &scene.solids[index];
    let on_top =
        |x: f32, y: f32| scene.pixel_of(solid.middle + solid.turn * Point::new(x, y, 1.0).component_mul(&solid.half));
    let shows = |pixel: Place| {
        let is_inside = pixel.min() >= 0.0 && pixel.max() < SIDE as f32;
        let ray = (pixel * FINE as f32).map(|along| along as usize);
        is_inside && samples[ray.y * RAYS + ray.x].solid == Some(index)
    };
    let pip_places = [-0.45, 0.0, 0.45].into_iter().flat_map(|x| [-0.45, 0.0, 0.45].map(|y| on_top(x, y)));
    let class = match (solid.pips, pip_places.filter(|pixel| shows(*pixel)).count()) {
        (None, _) | (_, 0) => NOT_A_DIE,
        (Some(pips), 9) => pips.values[2].into(),
        _ => HIDDEN_DIE,
    };
    let middle = on_top(0.0, 0.0);
    [middle.x, middle.y, 2.0 * solid.half.x, class]
}

fn pixels(samples: &[Sample]) -> Vec<u8> {
    let pixel = |pixel: usize| {
        let first = (pixel / SIDE * RAYS + pixel % SIDE) * FINE;
        let rays = (0..FINE * FINE).map(|ray| samples[first + ray / FINE * RAYS + ray % FINE].colour);
        let light = rays.sum::<Colour>() / (FINE * FINE) as f32;
        [light.x, light.y, light.z].map(|light| (255.0 * light.powf(1.0 / 2.2)) as u8)
    };
    (0..SIDE * SIDE).flat_map(pixel).collect()
}
