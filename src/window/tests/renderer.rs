//! Paints the window with the exporter's rasteriser, so that snapshots need no graphics driver and match everywhere.

use egui::{Context, FullOutput, TexturesDelta};
use egui_kittest::TestRenderer;
use image::RgbaImage;

use tablesight_overlay::Rasteriser;

#[derive(Default)]
pub struct SoftwareRenderer(Rasteriser);

impl TestRenderer for SoftwareRenderer {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        self.0.update_textures(delta);
    }

    fn render(&mut self, context: &Context, output: &FullOutput) -> Result<RgbaImage, String> {
        let scale = output.pixels_per_point;
        let size = (context.content_rect().size() * scale).round();
        let meshes = context.tessellate(output.shapes.clone(), scale);
        let pixels = self.0.paint(&meshes, scale, size.x as usize, 0..size.y as usize);
        let bytes = pixels.iter().flat_map(|pixel| pixel.to_opaque().to_array()).collect();
        RgbaImage::from_raw(size.x as u32, size.y as u32, bytes).ok_or("the picture has the wrong size".into())
    }
}
