//! From table millimetres to screen points, and back.

use std::f64::consts::FRAC_PI_2;

use egui::emath::TSTransform;
use egui::{Pos2, Rect, pos2};

use tablesight_core::geometry::{Camera, Pixel, Spot};

/// How the table is laid out on a flat sheet, before zooming and panning.
#[derive(Clone, Debug, PartialEq)]
pub enum Viewpoint {
    /// As a camera sees it. The sheet is its picture, in pixels.
    Camera(Camera),
    /// From straight above, turned anticlockwise by `turn` radians. The sheet is in millimetres.
    Above {
        turn: f64,
        /// Where a straightened picture was taken from. Raised things lean away from it, as they do in that picture.
        eye: Option<Spot>,
    },
}

impl Viewpoint {
    pub const PLAN: Self = Self::Above { turn: 0.0, eye: None };

    /// A camera's picture straightened, with the same side of the table at the top.
    pub fn straightened(camera: &Camera) -> Self {
        let below = |share: f64| camera.spot_at(Pixel::new(camera.lens.cx, camera.lens.cy * share), 0.0);
        let up = below(1.2).zip(below(1.0)).map_or(FRAC_PI_2, |(lower, centre)| lower.heading_to(centre));
        Self::Above { turn: (1.0 - up / FRAC_PI_2).round() * FRAC_PI_2, eye: Some(camera.position()) }
    }

    /// Where the table is seen from. A plan is seen from nowhere, so nothing in it leans.
    pub fn eye(&self) -> Option<Spot> {
        match self {
            Self::Camera(camera) => Some(camera.position()),
            Self::Above { eye, .. } => *eye,
        }
    }

    pub fn on_sheet(&self, spot: Spot) -> Option<Pos2> {
        let (x, y) = match self {
            Self::Camera(camera) => camera.pixel_of(spot).map(|pixel| (pixel.x + 0.5, pixel.y + 0.5))?,
            Self::Above { turn, eye } => {
                let flat = eye.map_or(spot, |eye| eye.lerp(spot, eye.z / (eye.z - spot.z)));
                let turned = Spot::default().offset(*turn, flat.x, flat.y);
                (turned.x, -turned.y)
            }
        };
        Some(pos2(x as f32, y as f32)).filter(|point| point.is_finite())
    }

    pub fn spot_at(&self, on_sheet: Pos2, z: f64) -> Option<Spot> {
        let x = f64::from(on_sheet.x);
        let y = f64::from(on_sheet.y);
        match self {
            Self::Camera(camera) => camera.spot_at(Pixel::new(x - 0.5, y - 0.5), z),
            Self::Above { turn, eye } => {
                let flat = Spot::default().offset(-turn, x, -y);
                Some(eye.map_or(flat, |eye| eye.lerp(flat, (eye.z - z) / eye.z)).at_height(z))
            }
        }
    }

    /// The part of the sheet that holds these places.
    pub fn bounds(&self, spots: impl IntoIterator<Item = Spot>) -> Rect {
        Rect::from_points(&spots.into_iter().filter_map(|spot| self.on_sheet(spot)).collect::<Vec<_>>())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Projection {
    pub viewpoint: Viewpoint,
    pub screen_from_sheet: TSTransform,
}

impl Projection {
    /// What shows `sheet` as large as fits, in the middle of `screen`.
    pub fn fit(sheet: Rect, screen: Rect) -> TSTransform {
        let scaling = (screen.size() / sheet.size()).min_elem();
        TSTransform::new(screen.center().to_vec2() - sheet.center().to_vec2() * scaling, scaling)
    }

    /// `None` behind the camera or far out of its view.
    pub fn point(&self, spot: Spot) -> Option<Pos2> {
        self.viewpoint.on_sheet(spot).map(|point| self.screen_from_sheet * point)
    }

    /// The place at height `z` under a point of the screen.
    pub fn spot_at(&self, point: Pos2, z: f64) -> Option<Spot> {
        self.viewpoint.spot_at(self.screen_from_sheet.inverse() * point, z)
    }
}
