use std::process::Command;

use opencv::core::{self, Mat, Rect};
use opencv::imgcodecs;
use opencv::prelude::*;

use tablesight_core::geometry::{Camera, Lens, Pixel};
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::scale::{KitScale, SCALE_TAG_MM};
use tablesight_core::tags::{Printed, TOKEN_BACK, Tag};
use tablesight_frame::{Frame, Picture};
use tablesight_sim::RandomTable;
use tablesight_vision::{Decoder, Pipeline, PipelineSettings};

use crate::fit::{CameraFit, Resolution, USUAL_TAG_MM};
use crate::{FigureLabel, Kit, Paper, Part};

const PIXELS_PER_MM: f64 = 5.0;

/// The ids and corners that the library finds, before vision refines them.
fn detect(grey: &Mat) -> Vec<(u16, [Pixel; 4])> {
    let found = Decoder::new(1.0).unwrap().detect(grey).unwrap();
    found.into_iter().map(|tag| (tag.id, tag.quad.0)).collect()
}

/// One page as Poppler draws it, and the tags on it.
struct Page {
    grey: Mat,
    tags: Vec<(u16, [Pixel; 4])>,
}

impl Page {
    fn brightness(&self, x: f64, y: f64) -> u8 {
        *self.grey.at_2d(y.round() as i32, x.round() as i32).unwrap()
    }

    /// The longest dark run in the heading, in millimetres.
    fn bar_mm(&self) -> f64 {
        let longest = |y| self.grey.at_row::<u8>(y).unwrap().split(|grey| *grey > 128).map(<[u8]>::len).max().unwrap();
        (0..(25.0 * PIXELS_PER_MM) as i32).map(longest).max().unwrap() as f64 / PIXELS_PER_MM
    }
}

fn centre_of(corners: &[Pixel; 4]) -> Pixel {
    Pixel::new(corners[0].x.midpoint(corners[2].x), corners[0].y.midpoint(corners[2].y))
}

fn rasterise(kit: &Kit) -> Vec<Page> {
    let folder = tempfile::tempdir().unwrap();
    let pdf = kit.pdf().unwrap();
    std::fs::write(folder.path().join("kit.pdf"), pdf.bytes).unwrap();
    let mut command = Command::new("pdftoppm");
    let ran = command.current_dir(&folder).args(["-gray", "-r", "127", "kit.pdf", "page"]).output();
    assert_eq!(String::from_utf8_lossy(&ran.expect("this test needs pdftoppm, from poppler-utils").stderr), "");
    let page = |number: usize| {
        let name = format!("page-{number:0digits$}.pgm", digits = pdf.pages.to_string().len());
        let grey = imgcodecs::imread(folder.path().join(name).to_str().unwrap(), imgcodecs::IMREAD_GRAYSCALE).unwrap();
        Page { tags: detect(&grey), grey }
    };
    (1..=pdf.pages).map(page).collect()
}

fn ids_on(pages: &[Page]) -> Vec<u16> {
    let mut ids: Vec<_> = pages.iter().flat_map(|page| &page.tags).map(|(id, _)| *id).collect();
    ids.sort_unstable();
    ids
}

/// Checks the paper, margins and bar, and every tag's size, rim, heading and place beside its partner.
fn assert_true_to_size(kit: &Kit, pages: &[Page]) {
    let pixels = PIXELS_PER_MM * kit.scale;
    for page in pages {
        let (width, height) = kit.paper.size_mm();
        let off = |side: i32, mm: f32| (f64::from(side) / PIXELS_PER_MM - f64::from(mm)).abs();
        assert!(off(page.grey.cols(), width) < 0.3 && off(page.grey.rows(), height) < 0.3);
        assert!((page.bar_mm() - 100.0 * kit.scale).abs() < 0.3, "the bar is {} mm", page.bar_mm());
        let mut margins = page.grey.try_clone().unwrap();
        // 7.6 mm, and 12.6 mm at the bottom, where inkjets need more.
        let printable = Rect::new(38, 38, margins.cols() - 76, margins.rows() - 101);
        margins.roi_mut(printable).unwrap().set_to_def(&255.0).unwrap();
        assert!(margins.data_bytes().unwrap().iter().all(|grey| *grey == 255), "ink in the margins");
        for (id, corners) in &page.tags {
            let scale_tag = vec![Tag { id: *id, size_mm: SCALE_TAG_MM, offset_mm: 0.0 }];
            let tags = Printed::with_tag(*id).map_or(scale_tag, Printed::tags);
            let own = tags.iter().find(|tag| tag.id == *id).unwrap();
            for side in 0..4 {
                let length = corners[side].distance_to(corners[(side + 1) % 4]) / pixels;
                assert!((length - own.size_mm).abs() < 0.3, "tag {id} is {length} mm");
            }
            // A place in tag widths, right and up from the tag's centre.
            let centre = centre_of(corners);
            let [origin, right, _, up] = corners;
            let at = |x: f64, y: f64| {
                let across = centre.x + x * (right.x - origin.x) + y * (up.x - origin.x);
                Pixel::new(across, centre.y + x * (right.y - origin.y) + y * (up.y - origin.y))
            };
            for along in (-20..=20).map(|step| f64::from(step) * 0.03) {
                let rim = [at(along, 0.6), at(along, -0.6), at(0.6, along), at(-0.6, along)];
                assert!(rim.iter().all(|at| page.brightness(at.x, at.y) > 240), "ink in the rim of tag {id}");
            }
            for partner in &tags {
                let expected = at((partner.offset_mm - own.offset_mm) / own.size_mm, 0.0);
                let placed =
                    |(id, corners): &(u16, _)| *id == partner.id && centre_of(corners).distance_to(expected) < pixels;
                assert!(page.tags.iter().any(placed), "tag {} is not beside {id}", partner.id);
                let apart = |(_, corners): &(u16, _)| centre_of(corners).distance_to(centre) / pixels;
                let apart = page.tags.iter().find(|tag| placed(tag)).map(apart).unwrap();
                assert!((apart - (partner.offset_mm - own.offset_mm).abs()).abs() < 0.2, "{apart} mm from tag {id}");
            }
        }
    }
}

#[test]
fn the_standard_kit_has_the_right_tags_at_the_right_sizes_on_either_paper() {
    let faces = [30..36, 40..44, 50..55, 60..65];
    let cards = [101..113, 150..157, 201..213, 250..257];
    let corners = (0..8).chain([8; 4]).chain([13; 4]);
    let expected: Vec<_> = corners.chain([TOKEN_BACK; 20]).chain(faces.into_iter().chain(cards).flatten()).collect();
    for paper in [Paper::A4, Paper::Letter] {
        let kit = Kit { paper, ..Kit::default() };
        let pages = rasterise(&kit);
        assert_eq!((pages.len(), pages[0].tags.len()), (6, 0), "the guide's pictures must not be read as pieces");
        assert_eq!(ids_on(&pages), expected);
        assert_true_to_size(&kit, &pages);
    }
}

#[test]
fn extras_are_true_to_size_at_any_scale() {
    for (scale, round_tokens) in [(1.0, true), (1.6, false)] {
        let mut kit = Kit { paper: Paper::Letter, scale, round_tokens, ..Kit::default() };
        kit.parts.extend([Part::Toppers, Part::SmallToppers]);
        kit.parts.remove(&Part::Guide);
        kit.figures = [(
            99,
            FigureLabel { name: "Ẫ very long name (with) \\ odd letters, ".repeat(9), ..FigureLabel::usual(50) },
        )]
        .into();
        kit.chips.truncate(1);
        kit.add_loot(1);
        kit.add_exits();
        let pages = rasterise(&kit);
        assert_eq!(ids_on(&pages)[16..], [20, 24, 25, 26, 27, 30, 70, 85, 199, 299, 399, 499]);
        assert_true_to_size(&kit, &pages);
    }
}

#[test]
fn the_pdf_asks_to_be_printed_at_actual_size() {
    let pdf = lopdf::Document::load_mem(&Kit::default().pdf().unwrap().bytes).unwrap();
    let preferences = pdf.catalog().unwrap().get(b"ViewerPreferences").unwrap().as_dict().unwrap();
    assert_eq!(preferences.get(b"PrintScaling").unwrap().as_name().unwrap(), b"None");
}

#[test]
fn printed_corner_cards_tell_vision_their_scale() {
    for (asked, printed) in [(0.6, 0.6), (1.296, 1.3), (1.6, 1.6)] {
        let page = rasterise(&Kit { scale: asked, parts: [Part::Corners].into(), ..Kit::default() });
        let mut laid = Mat::default();
        core::vconcat(&page.iter().map(|page| page.grey.clone()).collect::<core::Vector<Mat>>(), &mut laid).unwrap();
        let centre = |id| centre_of(&detect(&laid).into_iter().find(|tag| tag.0 == id).unwrap().1);
        let mut colour = Mat::default();
        let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
        opencv::imgproc::cvt_color_def(&laid, &mut colour, opencv::imgproc::COLOR_GRAY2BGR).unwrap();
        pipeline.look(&Frame { time_s: 0.0, still: true, picture: Picture::from_bgr(colour).into() }).unwrap();
        assert_eq!(
            pipeline.observation().kit_scale.map(KitScale::factor),
            Some(printed),
            "{:?}",
            pipeline.observation().notices
        );
        let true_mm = centre(0).distance_to(centre(2)) / PIXELS_PER_MM;
        assert!(
            (pipeline.observation().table.corners[1].x - true_mm).abs() < 0.3,
            "{:?}",
            pipeline.observation().table.corners
        );
    }
}

#[test]
fn a_back_is_the_same_whatever_its_face_even_if_cut_a_little_wide() {
    let page_of = |face| {
        rasterise(&Kit { parts: [Part::Tokens].into(), chips: vec![PieceKind::Token(face); 10], ..Kit::default() })
            .remove(0)
    };
    let pages = [Face::A, Face::B, Face::C, Face::X].map(page_of);
    let backs: Vec<_> = pages[0].tags.iter().filter(|(id, _)| *id == TOKEN_BACK).collect();
    assert_eq!(backs.len(), 10);
    for (_, corners) in backs {
        let centre = centre_of(corners);
        let reach = (24.8 * PIXELS_PER_MM) as i32;
        let cut = Rect::new(centre.x as i32 - reach, centre.y as i32 - reach, 2 * reach, 2 * reach);
        let back = |page: &Page| page.grey.roi(cut).unwrap().try_clone().unwrap().data_bytes().unwrap().to_vec();
        assert!(pages.iter().all(|page| back(page) == back(&pages[0])));
    }
}

#[test]
fn the_chessboard_has_nine_by_six_inner_corners_22_mm_apart() {
    let pages = rasterise(&Kit { parts: [Part::Chessboard].into(), paper: Paper::Letter, ..Kit::default() });
    let mut corners = core::Vector::<core::Point2f>::new();
    assert!(
        tablesight_frame::calib::find_chessboard_corners_def(&pages[0].grey, core::Size::new(9, 6), &mut corners)
            .unwrap()
    );
    let row_mm = (corners.get(8).unwrap() - corners.get(0).unwrap()).norm() / PIXELS_PER_MM;
    assert!((row_mm - 8.0 * 22.0).abs() < 0.3, "{row_mm}");
}

#[test]
fn a_name_that_no_font_has_is_left_blank_with_a_notice() {
    let named = |name: &str| {
        let figures = [(3, FigureLabel { name: name.into(), ..FigureLabel::usual(3) })].into();
        Kit { parts: [Part::Figures].into(), figures, ..Kit::default() }.pdf().unwrap().notices
    };
    assert_eq!(named("Zoë\nЛюк λ لوك 🚀"), [""; 0]);
    assert!(named("Rex \u{10fffd}")[0].contains("figure 3 is \"Rex\""));
    assert!(named("\u{10fffd}")[0].contains("figure 3 has a space"));
}

#[test]
fn at_the_advised_height_and_scale_vision_finds_every_piece_on_the_largest_table() {
    let camera = Resolution { width: 1280, height: 720 };
    for (seed, print_scale) in [(1, 1.0), (2, 1.15)] {
        let table = camera.largest_table(print_scale, USUAL_TAG_MM);
        let size_mm = (table.length_mm - 200.0, table.width_mm - 140.0);
        let mut scene = RandomTable { size_mm, boxes: 0, ..RandomTable::FULL }.scene(seed);
        let middle = scene.surface.low.lerp(scene.surface.high, 0.5);
        let lens = Lens::ordinary(camera.width, camera.height);
        scene.camera = Camera::looking(lens, middle.at_height(CameraFit::of(camera, table).height_mm), middle, 0.0);
        scene.print_scale = print_scale;
        let mut pipeline = Pipeline::new(PipelineSettings { print_scale, ..PipelineSettings::default() }).unwrap();
        pipeline.look(&Frame { time_s: 0.0, still: true, picture: scene.picture().unwrap().into() }).unwrap();
        for piece in scene.table().pieces.iter().filter(|piece| piece.seen) {
            let mut found = pipeline.observation().before_play().table.pieces.into_iter();
            assert!(
                found.any(|found| found.kind == piece.kind && found.at.flat_distance_to(piece.at) < 3.0),
                "{piece:?}"
            );
        }
        assert_eq!(pipeline.observation().table.pieces.len(), 30);
    }
}
