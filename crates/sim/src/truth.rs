//! What is really on a virtual table, to compare with what vision finds.

use tablesight_core::geometry::{Pixel, Spot};
use tablesight_core::observation::SeenDie;
use tablesight_core::table::{Piece, PieceId, Table};
use tablesight_core::tags::{CORNER_CARDS, Printed};

use crate::models::{Solid, shapes_of};
use crate::render::SAME_LEVEL_MM;
use crate::sprite::Sprite;
use crate::{Prop, PropKind, Scene};

/// A tag that is in full view, white rim and all.
#[derive(Clone, Debug, PartialEq)]
pub struct TrueTag {
    pub id: u16,
    pub prop: PieceId,
    pub centre: Pixel,
    /// The tag's own bottom left, bottom right, top right and top left.
    pub corners: [Pixel; 4],
}

impl Scene {
    /// The true table. A piece is `seen` if it is upright with a tag in full view; a partly hidden tag may still be read.
    pub fn table(&self) -> Table {
        let visible = self.visible_tags();
        self.table_showing(|prop| visible.iter().any(|tag| tag.prop == prop))
    }

    pub(super) fn table_showing(&self, shows_a_tag: impl Fn(PieceId) -> bool) -> Table {
        let piece = |prop: &Prop| {
            Some(Piece {
                seen_from: None,
                card_heading: matches!(prop.printed()?, Printed::BaseCard(_)).then_some(prop.heading),
                facing: prop.base.and(Some(prop.heading)),
                seen: prop.tilt == 0.0 && shows_a_tag(prop.id),
                ..Piece::placed(prop.id, prop.kind()?, prop.at)
            })
        };
        let mut pieces: Vec<_> = self.props.iter().filter_map(piece).collect();
        pieces.sort_by_key(|piece| piece.id);
        let corners = (0..CORNER_CARDS).filter_map(|card| Some(self.prop(Prop::corner_id(card))?.at)).collect();
        Table { time_s: 0.0, pieces, corners }
    }

    /// As perfect sight would give them.
    pub fn dice(&self) -> Vec<SeenDie> {
        let seen = |prop: &Prop| {
            let PropKind::Die { value, colour, edge_mm } = prop.form else { return None };
            let edge_px =
                self.camera.pixel_of(prop.at)?.distance_to(self.camera.pixel_of(prop.at.step(0.0, edge_mm.into()))?);
            Some(SeenDie { at: prop.at, value, sure: true, colour, edge_px })
        };
        self.props.iter().filter_map(seen).collect()
    }

    pub fn visible_tags(&self) -> Vec<TrueTag> {
        let shapes = shapes_of(self);
        let sprite = |shape: &Solid| Sprite::of(shape, &self.camera).filter(Sprite::is_solid);
        let sprites: Vec<_> = shapes.iter().map(sprite).collect();
        let mut visible = Vec::new();
        for prop in &self.props {
            for tag in prop.printed().map(Printed::tags).unwrap_or_default() {
                let corners = prop.tag_corners(tag, self.print_scale, 0.0);
                let Some(order) = shapes.iter().position(|shape| *shape == Solid::Tag { id: tag.id, corners }) else {
                    continue;
                };
                let [a, b, c, d] = prop.tag_corners(tag, self.print_scale, 1.0);
                let probe = |n: u8| {
                    a.lerp(b, f64::from(n % 7) / 6.0).lerp(d.lerp(c, f64::from(n % 7) / 6.0), f64::from(n / 7) / 6.0)
                };
                let pixel = |spot| self.camera.pixel_of(spot).unwrap_or_default();
                if (0..49).map(probe).all(|spot| self.shows(spot, order, &sprites)) {
                    let centre = pixel(a.lerp(c, 0.5));
                    visible.push(TrueTag { id: tag.id, prop: prop.id, centre, corners: corners.map(pixel) });
                }
            }
        }
        visible
    }

    /// Whether nothing hides a place on the shape that is painted at `order`.
    fn shows(&self, spot: Spot, order: usize, sprites: &[Option<Sprite>]) -> bool {
        let Some(pixel) = self.camera.pixel_of(spot).filter(|_| self.camera.sees(spot)) else { return false };
        let x = pixel.x.round() as i32;
        let y = pixel.y.round() as i32;
        sprites.iter().enumerate().all(|(index, sprite)| {
            let Some(sprite) = sprite.as_ref().filter(|sprite| index != order && sprite.comes_near(x, y, 0)) else {
                return true;
            };
            let sample = sprite.sample(x, y);
            let slack = if index > order { SAME_LEVEL_MM } else { -SAME_LEVEL_MM };
            sample.cover < 0.3 || sample.height + slack < spot.z as f32
        })
    }
}
