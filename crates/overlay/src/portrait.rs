//! The toys' portraits as textures, which anything that is drawn can look up by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::epaint::RectShape;
use egui::{
    Color32, ColorImage, Context, Id, Painter, Pos2, Rect, TextureHandle, TextureId, TextureOptions, Vec2, pos2,
};

type Textures = Arc<BTreeMap<String, TextureHandle>>;

/// A square part of a texture.
#[derive(Clone, Copy)]
pub struct Portrait {
    pub texture: TextureId,
    pub part: Rect,
}

impl Portrait {
    /// In place of any that were there.
    pub fn install(context: &Context, portraits: impl Iterator<Item = (String, ColorImage)>) {
        let load = |(name, image)| (name, context.load_texture("portrait", image, TextureOptions::LINEAR));
        let textures: Textures = Arc::new(portraits.map(load).collect());
        context.data_mut(|data| data.insert_temp(Id::unique("portraits"), textures));
    }

    pub fn of(context: &Context, name: &str) -> Option<Self> {
        let textures: Textures = context.data(|data| data.get_temp(Id::unique("portraits")))?;
        Some(Self { texture: textures.get(name)?.id(), part: Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)) })
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, radius: f32) {
        let place = Rect::from_center_size(centre, Vec2::splat(2.0 * radius));
        painter.add(RectShape::filled(place, radius, Color32::WHITE).with_texture(self.texture, self.part));
    }
}
