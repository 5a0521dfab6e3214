//! Paints egui's triangles in software, as its graphics back ends do: premultiplied, in gamma space.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{Color32, ColorImage, ImageData, Pos2, Rect, TextureId, TexturesDelta, pos2};

#[derive(Default)]
pub struct Rasteriser {
    textures: HashMap<TextureId, ColorImage>,
}

impl Rasteriser {
    /// Takes in a pass's new and changed textures. Call it after every pass, painted or not.
    pub fn update_textures(&mut self, delta: &mut TexturesDelta) {
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(image) = change.image;
                match (change.pos, self.textures.get_mut(&id)) {
                    (Some([left, top]), Some(texture)) => {
                        let width = texture.width();
                        for (row, pixels) in image.pixels().chunks(image.width().max(1)).enumerate() {
                            texture.pixels_mut()[(top + row) * width + left..][..pixels.len()].copy_from_slice(pixels);
                        }
                    }
                    _ => drop(self.textures.insert(id, (*image).clone())),
                }
            }
        }
        for id in delta.free.drain() {
            self.textures.remove(&id);
        }
    }

    /// The pixels of these rows, transparent where nothing was painted.
    pub fn paint(
        &self,
        meshes: &[ClippedPrimitive],
        pixels_per_point: f32,
        width: usize,
        rows: Range<usize>,
    ) -> Vec<Color32> {
        let mut pixels = vec![Color32::TRANSPARENT; width * rows.len()];
        let whole = Rect::from_min_max(pos2(0.0, rows.start as f32), pos2(width as f32, rows.end as f32));
        for ClippedPrimitive { clip_rect, primitive } in meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = (*clip_rect * pixels_per_point).intersect(whole);
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let corners = triangle.map(|index| mesh.vertices[index as usize]);
                let corners = corners.map(|corner| Vertex { pos: corner.pos * pixels_per_point, ..corner });
                fill(corners, texture, clip, |x, y, colour| {
                    let pixel = &mut pixels[(y - rows.start) * width + x];
                    *pixel = pixel.blend(colour);
                });
            }
        }
        pixels
    }
}

/// Shades each pixel whose centre is in the triangle. One on a shared edge goes to only one of the two triangles.
fn fill(mut corners: [Vertex; 3], texture: &ColorImage, clip: Rect, mut put: impl FnMut(usize, usize, Color32)) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = corners.map(|corner| corner.pos);
    let cross = |a: Pos2, b: Pos2, c: Pos2| (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    let area = cross(top, middle, bottom);
    if !area.is_normal() {
        return;
    }
    let shade = |at: Pos2| {
        let weights =
            [cross(at, middle, bottom), cross(top, at, bottom), cross(top, middle, at)].map(|part| part / area);
        let mix = |values: [f32; 3]| values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2];
        let texel = sample(texture, pos2(mix(corners.map(|c| c.uv.x)), mix(corners.map(|c| c.uv.y))));
        let channel = |index: usize| (mix(corners.map(|c| c.color[index].into())) * texel[index] / 255.0 + 0.5) as u8;
        Color32::from_rgba_premultiplied(channel(0), channel(1), channel(2), channel(3))
    };
    let is_flat = corners.iter().all(|corner| (corner.uv, corner.color) == (corners[0].uv, corners[0].color));
    let flat = is_flat.then(|| shade(top));
    let centres = |from: f32, to: f32| (from - 0.5).ceil() as usize..(to - 0.5).ceil() as usize;
    for row in centres(top.y.max(clip.top()), bottom.y.min(clip.bottom())) {
        let y = row as f32 + 0.5;
        let crossing = |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        let long = crossing(top, bottom);
        let short = if y < middle.y { crossing(top, middle) } else { crossing(middle, bottom) };
        for column in centres(long.min(short).max(clip.left()), long.max(short).min(clip.right())) {
            put(column, row, flat.unwrap_or_else(|| shade(pos2(column as f32 + 0.5, y))));
        }
    }
}

/// Bilinear, with the edges clamped.
fn sample(texture: &ColorImage, uv: Pos2) -> [f32; 4] {
    let neighbours = |share: f32, count: usize| {
        let at = (share * count as f32 - 0.5).clamp(0.0, (count - 1) as f32);
        [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(count - 1), at.fract())]
    };
    let mut sum = [0.0; 4];
    for (y, down) in neighbours(uv.y, texture.height()) {
        for (x, across) in neighbours(uv.x, texture.width()) {
            let texel = texture.pixels()[y * texture.width() + x].to_array();
            sum = std::array::from_fn(|channel| sum[channel] + f32::from(texel[channel]) * across * down);
        }
    }
    sum
}
