//! A small square of table, with its things, light and direction of view. Lengths are pixels of the picture.

use nalgebra::{Matrix2, Rotation2, Rotation3};

use crate::chance::{Chance, Colour};
use crate::clutter;
use crate::dice::{self, Pips};
use crate::shape::{Point, Shape};
use crate::surface::{Place, Surface};

pub const SIDE: usize = 128;
/// The edge of a usual die, as `vision` scales it for the reader.
const USUAL_EDGE: f32 = 21.0;
pub const MM: f32 = USUAL_EDGE / 16.0;

#[derive(Clone, Copy)]
pub struct Solid {
    pub shape: Shape,
    pub half: Point,
    pub middle: Point,
    pub turn: Rotation3<f32>,
    pub surface: Surface,
    pub pips: Option<Pips>,
    /// The strength and the tightness of its highlights.
    pub gloss: (f32, i32),
}

impl Solid {
    /// Standing on the origin.
    pub fn new(shape: Shape, half: Point, surface: Surface, chance: &mut Chance) -> Self {
        let gloss = (chance.between(0.0, 1.0).powi(2), 10 << chance.below(5));
        Self { shape, half, middle: Point::z() * half.z, turn: Rotation3::identity(), surface, pips: None, gloss }
    }

    pub fn shifted(self, by: Point) -> Self {
        Self { middle: self.middle + by, ..self }
    }

    fn placed(self, at: Place, heading: f32) -> Self {
        let turn = Rotation3::from_axis_angle(&Point::z_axis(), heading);
        Self { middle: turn * self.middle + at.push(0.0), turn: turn * self.turn, ..self }
    }

    /// Whether a die of this half edge would be inside it at that place. It may lie on anything flat.
    fn is_in_the_way(&self, at: Place, half_edge: f32) -> bool {
        let local = self.turn.inverse() * (at.push(self.middle.z) - self.middle);
        self.half.z > 2.0 && self.shape.distance(self.half, local) < half_edge
    }
}

pub struct Scene {
    pub table: Surface,
    pub solids: Vec<Solid>,
    pub to_camera: Point,
    /// Foreshortens the table, unless the picture has been straightened.
    pub picture_from_table: Matrix2<f32>,
    pub to_lamp: Point,
    pub lamp: Colour,
    pub ambient: Colour,
    /// The width of a shadow's edge, for each unit of height.
    pub softness: f32,
}

impl Scene {
    pub fn random(chance: &mut Chance) -> Self {
        let is_straightened = chance.is(0.55);
        let tilt = if chance.is(0.6) { chance.between(0.0, 36.0) } else { chance.between(20.0, 50.0) }.to_radians();
        // In a steep view, only which way is up tells the top face from a side.
        let is_upright = tilt > 0.58 || is_straightened && chance.is(0.8);
        let towards = if is_upright { 90_f32.to_radians() + chance.between(-0.5, 0.5) } else { chance.angle() };
        let turn = Rotation2::new(towards).into_inner();
        let squash = Matrix2::new(if is_straightened { 1.0 } else { tilt.cos() }, 0.0, 0.0, 1.0);
        let tint = Colour::from_fn(|_, _| chance.between(0.8, 1.1));
        let lamp_share = chance.between(0.1, 0.75);
        let mut scene = Self {
            table: Surface::table(chance),
            solids: Vec::new(),
            to_camera: direction(tilt, towards),
            picture_from_table: turn * squash * turn.transpose(),
            to_lamp: direction(chance.between(0.0, 1.0), chance.angle()),
            lamp: tint * lamp_share * 1.2,
            ambient: tint * (1.0 - lamp_share),
            softness: chance.between(0.04, 0.5),
        };
        for _ in 0..chance.below(7) {
            let at = scene.any_place(0.0, chance);
            let heading = chance.angle();
            scene.solids.extend(clutter::any(chance).into_iter().map(|part| part.placed(at, heading)));
        }
        scene.throw_dice(chance);
        scene
    }

    fn throw_dice(&mut self, chance: &mut Chance) {
        let any_die = |chance: &mut Chance| {
            let share = if chance.is(0.6) { chance.between(0.72, 1.28) } else { chance.between(0.56, 1.55) };
            dice::die(USUAL_EDGE * share, chance)
        };
        let mut die = any_die(chance);
        let mut last: Option<(Place, f32)> = None;
        for _ in 0..2 + chance.below(11) {
            let neighbour = last.filter(|_| chance.is(0.4));
            if chance.is(if neighbour.is_some() { 0.3 } else { 0.8 }) {
                die = any_die(chance);
            }
            if let Some(pips) = &mut die.pips {
                dice::throw(pips, chance);
            }
            let (at, heading) = match neighbour {
                // Face to face, with hardly a seam between them.
                Some((last, heading)) if chance.is(0.45) => {
                    let beside = Place::new(chance.between(2.01, 2.2), chance.between(-1.0, 1.0).powi(3));
                    (last + Rotation2::new(heading) * beside * die.half.x, heading)
                }
                Some((last, _)) => {
                    let away = Place::x() * die.half.x * chance.between(2.1, 2.8);
                    (last + Rotation2::new(chance.angle()) * away, chance.angle())
                }
                None => (self.any_place(2.0 * die.half.z, chance), chance.angle()),
            };
            if !self.solids.iter().any(|solid| solid.is_in_the_way(at, die.half.x)) {
                self.solids.push(die.placed(at, heading));
                last = Some((at, heading));
            }
        }
    }

    /// A place on the table such that the point this high above it is in the picture.
    fn any_place(&self, height: f32, chance: &mut Chance) -> Place {
        let pixel = Place::from_fn(|_, _| chance.between(12.0, SIDE as f32 - 12.0));
        self.table_from_picture() * pixel + self.to_camera.xy() / self.to_camera.z * height
    }

    pub fn table_from_picture(&self) -> Matrix2<f32> {
        self.picture_from_table.try_inverse().unwrap_or_else(Matrix2::identity)
    }

    pub fn pixel_of(&self, at: Point) -> Place {
        self.picture_from_table * (at.xy() - self.to_camera.xy() / self.to_camera.z * at.z)
    }
}

fn direction(tilt: f32, towards: f32) -> Point {
    Point::new(tilt.sin() * towards.cos(), tilt.sin() * towards.sin(), tilt.cos())
}
