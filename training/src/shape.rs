//! Solids, as distances to their surfaces.

use nalgebra::{Vector2, Vector3};

pub type Point = Vector3<f32>;

#[derive(Clone, Copy)]
pub enum Shape {
    /// With rounded edges, and with its corners cut off by a ball.
    Block {
        rounding: f32,
        ball: f32,
    },
    /// With studs on top, this far apart.
    Brick {
        pitch: f32,
    },
    Disc,
    Egg,
}

impl Shape {
    /// `half` is half of its size along each axis, and `at` is from its middle.
    pub fn distance(self, half: Point, at: Point) -> f32 {
        match self {
            Self::Block { rounding, ball } => block(half, rounding, at).max(at.norm() - ball),
            Self::Brick { pitch } => {
                let stud_height = 0.22 * pitch;
                let body = block(half - Point::z() * stud_height / 2.0, 0.2, at + Point::z() * stud_height / 2.0);
                let from_stud = |at: f32, half: f32| (at + half).rem_euclid(pitch) - pitch / 2.0;
                let stud = from_stud(at.x, half.x).hypot(from_stud(at.y, half.y)) - 0.3 * pitch;
                body.min(stud.max(block(half, 0.0, at)))
            }
            Self::Disc => {
                let beyond = Vector2::new(at.xy().norm() - half.x, at.z.abs() - half.z);
                beyond.sup(&Vector2::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Egg => (at.component_div(&half).norm() - 1.0) * half.min(),
        }
    }

    /// Where a ray first meets it.
    pub fn hit(self, half: Point, from: Point, way: Point) -> Option<Point> {
        let ends = [-half, half].map(|corner| (corner - from).component_div(&way));
        let mut travelled = ends[0].inf(&ends[1]).max();
        let furthest = ends[0].sup(&ends[1]).min();
        while travelled < furthest {
            let at = from + way * travelled;
            let distance = self.distance(half, at);
            if distance < 0.04 {
                return Some(at);
            }
            travelled += distance;
        }
        None
    }

    pub fn normal(self, half: Point, at: Point) -> Point {
        let here = self.distance(half, at);
        let slope = Point::from_fn(|axis, _| self.distance(half, at + Point::ith(axis, 0.05)) - here);
        slope.try_normalize(1e-9).unwrap_or(Point::z())
    }
}

fn block(half: Point, rounding: f32, at: Point) -> f32 {
    let beyond = (at.abs() - half).add_scalar(rounding);
    beyond.sup(&Point::zeros()).norm() + beyond.max().min(0.0) - rounding
}
