//! The table as a remote shows it: drawn here by the window's own code, so that the page needs to know none of it.

use std::sync::Arc;

use anyhow::Result;
use egui::{Pos2, Rect, Vec2, vec2};
use opencv::core::{CV_8UC3, Mat, Scalar};

use tablesight_core::geometry::Units;
use tablesight_core::table::PieceId;
use tablesight_frame::Picture;
use tablesight_overlay::style::DARK;
use tablesight_overlay::{Overlay, Projection, Viewpoint, paint_counters};
use tablesight_referee::{Command, View};

use crate::export::{Annotator, resized};

const FEWEST_POINTS: u16 = 300;
const MOST_POINTS: u16 = 1000;
const PIXELS_PER_POINT: f32 = 2.0;
/// A tap means a piece if it is near it on a picture this wide, which allows for a finger.
const POINTS_FOR_TAPS: u16 = 360;

#[derive(PartialEq)]
pub struct TablePicture {
    pub overlay: Overlay,
    viewpoint: Viewpoint,
    /// The part of the viewpoint's sheet that is shown.
    sheet: Rect,
    backdrop: Option<Backdrop>,
    is_aiming: bool,
    selected: Option<PieceId>,
    /// The tokens that a tap turns over.
    flips: Vec<PieceId>,
}

/// A picture from the camera.
struct Backdrop(Arc<Picture>);

impl PartialEq for Backdrop {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl TablePicture {
    /// With no picture, it is a plan. `None` if there is nothing on it.
    pub fn of(view: &View, picture: Option<&Arc<Picture>>, units: Units) -> Option<Self> {
        let mut overlay = Overlay::of_play(view);
        if let Some(roster) = &view.game.roster {
            overlay.measure_from_focus(roster, units);
        }
        let (viewpoint, sheet, backdrop) = match picture.zip(view.camera.clone()) {
            Some((picture, camera)) => {
                let (width, height) = picture.size();
                let whole = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32));
                (Viewpoint::Camera(camera), whole, Some(Backdrop(picture.clone())))
            }
            None => (Viewpoint::PLAN, overlay.table_on(&Viewpoint::PLAN)?, None),
        };
        let flips = view.buttons.iter().filter_map(|button| match button.command {
            Command::Flip(token) => Some(token),
            _ => None,
        });
        let flips = flips.collect();
        Some(Self { overlay, viewpoint, sheet, backdrop, is_aiming: view.aiming, selected: view.selected, flips })
    }

    /// On a screen whose longer side has so many points, with that screen's size.
    fn projection(&self, points: u16) -> (Projection, Vec2) {
        let points = f32::from(points.clamp(FEWEST_POINTS, MOST_POINTS));
        let size = (self.sheet.size() * points / self.sheet.size().max_elem()).max(Vec2::splat(1.0));
        let screen_from_sheet = Projection::fit(self.sheet, Rect::from_min_size(Pos2::ZERO, size));
        (Projection { viewpoint: self.viewpoint.clone(), screen_from_sheet }, size)
    }

    pub fn paint(&self, annotator: &mut Annotator, points: u16) -> Result<Mat> {
        let (projection, size) = self.projection(points);
        let pixels = (size * PIXELS_PER_POINT).round();
        let background = match &self.backdrop {
            Some(Backdrop(picture)) => resized(picture.colour()?, (pixels.x as u32, pixels.y as u32))?,
            None => {
                let dark = Scalar::new(DARK.b().into(), DARK.g().into(), DARK.r().into(), 0.0);
                Mat::new_rows_cols_with_default(pixels.y as i32, pixels.x as i32, CV_8UC3, dark)?
            }
        };
        annotator.paint_on(background, PIXELS_PER_POINT, |painter| {
            if self.backdrop.is_none() {
                self.overlay.paint_cloth(painter, projection.screen_from_sheet);
            }
            self.overlay.paint(painter, &projection, &[]);
            paint_counters(painter, &projection, &self.overlay.pieces, self.backdrop.is_some());
        })
    }

    /// As a click in the window. `share` is how far across and down the picture it is.
    pub fn meaning_of_tap(&self, share: [f32; 2]) -> Option<Command> {
        if !share.iter().all(|share| (0.0..=1.0).contains(share)) {
            return None;
        }
        let (projection, size) = self.projection(POINTS_FOR_TAPS);
        let at = (size * Vec2::from(share)).to_pos2();
        let piece = self.overlay.piece_at(&projection, at).map(|view| view.piece.id);
        Some(match piece.filter(|_| !self.is_aiming) {
            Some(token) if self.flips.contains(&token) => Command::Flip(token),
            Some(piece) => Command::Select(Some(piece).filter(|_| self.selected != Some(piece))),
            None => Command::Tap(self.overlay.surface_at(projection.spot_at(at, 0.0)?, self.viewpoint.eye())),
        })
    }
}
