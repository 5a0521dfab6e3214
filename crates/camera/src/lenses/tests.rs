use std::fs;
use std::sync::Arc;

use nalgebra::{Rotation3, Vector3};
use opencv::core::{FileNodeTraitConst, FileStorage, FileStorageTraitConst, Mat, MatTraitConst};
use proptest::prelude::*;

use tablesight_core::geometry::{LensModel, Pixel};
use tablesight_frame::{Frame, Picture};

use super::*;
use crate::tests::seeded;

const OPENCV_YAML: &str = "%YAML:1.0
image_width: 1280.
image_height: 720
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 9.005e+02, 0., 641.25, 0.,
       902., 3.55e+02, 0., 0., 1. ]
distCoeffs: !!opencv-nd-matrix
   sizes: [ 5 ]
   data: [ -0.25, 0.125, 1e-3, 0., 0. ]
";

/// One lens, as different tools save it.
const LAYOUTS: [&str; 8] = [
    OPENCV_YAML,
    "<?xml version=\"1.0\"?><opencv_storage><cameraResolution>\n1280 720</cameraResolution>
     <Camera_Matrix type_id=\"opencv-matrix\"><rows>3</rows><data>900.5 0. 641.25 <!-- row -->\n0. 902 355 0 0 1.</data>
     </Camera_Matrix><dist_coeffs><data>-0.25 0.125 0.001 0 0</data></dist_coeffs></opencv_storage>",
    r#"{"mtx": [[900.5, 0, 641.25], [0, 902, 355], [0, 0, 1]], "dist": [[-0.25, 0.125, 0.001, 0, 0]], "size": "1280x720"}"#,
    "height: 720\nwidth: 1280\ndistortion_model: \"plumb_bob\"\nD: [-0.25, 0.125, 0.001, 0, 0]
K: [900.5, 0, 641.25, 0, 902, 355, 0, 0, 1]\nroi:\n  width: 0\n  height: 0\n---\n",
    "cam0:\n  camera_model: pinhole\n  intrinsics: [900.5, 902, 641.25, 355]\n  distortion_model: radtan
  distortion_coeffs: [-0.25, 0.125, 0.001, 0, 0]\n  resolution: [1280, 720]\n",
    "Camera.fx: 900.5\nCamera.fy: '902'\nCamera.cx: 641.25\nCamera.cy: 355\nCamera.k1: -0.25\nCamera.k2: 0.125
Camera.p1: 0.001\nCamera.width: 1280\nCamera.height: 720\n",
    "{'resolution': {'width': 1280, 'height': 720}, 'model': 'C920', 'intrinsics': {'fx': 900.5, 'fy': 902, 'cx': 641.25,
      'cy': 355}, 'distortion': {'k1': -0.25, 'k2': 0.125, 'p1': 0.001}}",
    r#"{"IntrinsicMatrix": [900.5, 0, 0, 0, 902, 0, 641.25, 355, 1], "RadialDistortion": [-0.25, 0.125, 0],
        "TangentialDistortion": [0.001, 0], "image_size": [1280, 720]}"#,
];

fn expected() -> Lens {
    let coefficients = vec![-0.25, 0.125, 0.001, 0.0, 0.0];
    Lens { fx: 900.5, fy: 902.0, cx: 641.25, cy: 355.0, coefficients, ..Lens::ordinary(1280, 720) }
}

fn read(text: &str) -> LensFile {
    parse("lens.yml", text.as_bytes()).unwrap()
}

#[test]
fn every_layout_gives_the_same_lens_however_it_was_saved() {
    for text in LAYOUTS {
        let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let shouted = text.to_uppercase().replace("<?XML VERSION", "<?xml version");
        let forms = [
            text.into(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            format!("\n```\n// mine\n{text}\n```\n"),
            shouted,
        ];
        for bytes in forms.map(String::into_bytes).into_iter().chain([wide]) {
            assert_eq!(parse("lens", &bytes).unwrap().lens, expected(), "{text}");
        }
    }
}

#[test]
fn four_coefficients_are_a_fisheye_s_only_if_the_file_says_so() {
    let text = "K: [300, 0, 480, 0, 300, 320, 0, 0, 1]\nD: [-0.04, 0.02, -0.03, 0.01]\n";
    assert!(format!("{:#}", parse("a", text.as_bytes()).unwrap_err()).contains("could be a fisheye's"));
    for (label, model) in
        [("distortion_model: equidistant", LensModel::Fisheye), ("fisheye_model: 0.", LensModel::Pinhole)]
    {
        assert_eq!(read(&format!("{text}{label}")).lens.model, model);
    }
}

#[test]
fn each_bad_file_is_refused_with_its_cause() {
    let changed = |from: &str, to: &str| OPENCV_YAML.replace(from, to);
    for (text, cause) in [
        (changed("   rows", "\trows"), "not tabs"),
        ("a shopping list".into(), "no camera_matrix"),
        (changed("641.25", "641,25"), "camera matrix of 10 numbers"),
        (changed("902.", ".nan"), "\".nan\" is not a number"),
        (changed("902.", "3.6"), "in pixels"),
        (changed("720", "300"), "outside the picture"),
        (changed("image_height", "tall"), "only one of"),
        (changed("image_height: 720", "image_height: 720\nimage_height: 800"), "twice"),
        (r#"{"fx": 900, "fy": 900, "cx": 640, "cy": 360, "cx": 600}"#.into(), "twice"),
        (r#"{"fx": 900, "fy": 900, "cx": 640, "cy": 360, "D": [-0,22, 0,05, 0,001, 0,002]}"#.into(), "for decimals"),
        (changed("distCoeffs", "lens_distortions"), "lensdistortions"),
        (changed("1e-3, 0., 0.", "1e-3"), "3 distortion coefficients"),
        (changed("1e-3, 0., 0.", "1e-3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0"), "first 12"),
        (changed("%YAML:1.0", "distortion_model: double_sphere"), "double_sphere"),
        (format!("{}{}", LAYOUTS[4], LAYOUTS[4].replace("cam0", "cam1").replace("902", "903")), "more than one camera"),
        (OPENCV_YAML[..150].into(), "line 10"),
        ("<a>".repeat(99_999), "nested"),
        ("<a b='/>'>".repeat(99_999), "nested"),
        ("<storage><K>1 2".into(), "cut short"),
        ("- ".repeat(99_999), "nested"),
        ("[".repeat(99_999), "recursion limit"),
        ("1,".repeat(1_000_001), "too many values"),
    ] {
        let message = format!("{:#}", parse("lens.yml", text.as_bytes()).unwrap_err());
        assert!(message.contains("lens.yml") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_lens_is_rescaled_to_the_frames_or_says_why_not() {
    let file = read(OPENCV_YAML);
    let large = file.fit((1920, 1080)).unwrap();
    assert_eq!((large.fx, large.cx, &large.coefficients), (1350.75, 962.125, &file.lens.coefficients));
    let unsized_file = read(&OPENCV_YAML.replace("image_", "sensor_"));
    assert_eq!(unsized_file.fit((1280, 720)).unwrap(), expected());
    for (file, size, cause) in [
        (&file, (640, 480), "another shape"),
        (&file, (1080, 1920), "on their side"),
        (&unsized_file, (1920, 1080), "image_width"),
    ] {
        assert!(format!("{:#}", file.fit(size).unwrap_err()).contains(cause));
    }
}

#[test]
fn built_in_lenses_are_as_wide_as_their_names_say() {
    for (name, _) in BUILT_IN {
        let lens = load(Path::new(&name.to_uppercase())).unwrap().fit((1280, 720)).unwrap();
        let degrees = 2.0 * lens.direction_of(Pixel::new(-0.5, -0.5)).unwrap().norm().atan().to_degrees();
        assert_eq!(format!("webcam-{degrees:.0}"), name);
    }
    assert!(load(Path::new("webcam-77")).unwrap_err().to_string().contains("webcam-78"));
}

/// Views of a 7x5 board through `lens`, each tilted by `tilt` radians a different way. Its squares are `shape` times as
/// high as they are wide.
fn filmed(lens: &Lens, tilt: f64, shape: f64) -> Views {
    let pixels = (0..lens.height).flat_map(|y| (0..lens.width).map(move |x| Pixel::new(x.into(), y.into())));
    let rays: Vec<_> = pixels.map(|pixel| lens.direction_of(pixel).unwrap().push(1.0)).collect();
    let mut views = Views::of("7x5".parse().unwrap());
    for turn in 0..8 {
        let (sin, cos) = (f64::from(turn) * std::f64::consts::FRAC_PI_4).sin_cos();
        let board_from_camera = Rotation3::new(Vector3::new(sin, cos, 0.2 * sin) * tilt);
        let centre = board_from_camera * Vector3::new(3.2 * cos, 2.0 * sin, 15.0);
        let shade = |ray: &Vector3<f64>| {
            let ray = board_from_camera * ray;
            let mut at = ray * (centre.z / ray.z) - centre;
            at.y /= shape;
            let soft = |along: f64| ((along * std::f64::consts::PI).sin() * 6.0).clamp(-1.0, 1.0);
            if at.x.abs() < 4.0 && at.y.abs() < 3.0 { (128.0 + 100.0 * soft(at.x) * soft(at.y)) as u8 } else { 228 }
        };
        let bytes: Vec<u8> = rays.iter().flat_map(|ray| [shade(ray); 3]).collect();
        let colour = Mat::from_slice(&bytes).unwrap().reshape(3, lens.height as i32).unwrap().try_clone().unwrap();
        let frame = Frame { time_s: 0.0, still: false, picture: Arc::new(Picture::from_bgr(colour)) };
        assert_eq!(
            [views.offer(&frame).unwrap(), views.offer(&frame).unwrap()],
            [FrameOutcome::Kept, FrameOutcome::Repeat]
        );
    }
    views
}

#[test]
fn a_rendered_chessboard_gives_back_its_lens_in_a_file_that_opencv_reads() {
    let truth = Lens { coefficients: vec![-0.15, 0.05], cx: 325.0, ..Lens::ordinary(640, 480) };
    let calibration = solve(filmed(&truth, 0.45, 1.0)).unwrap();
    let lens = &calibration.lens;
    assert!((lens.fx / truth.fx - 1.0).abs() < 0.005 && (lens.cx - truth.cx).abs() < 2.0, "{lens:?}");
    assert!((lens.coefficients[0] + 0.15).abs() < 0.02 && calibration.held_out_error_px.unwrap() < 0.3, "{lens:?}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lens.yml");
    fs::write(&path, calibration.to_yaml().unwrap()).unwrap();
    let file = load(&path).unwrap();
    assert_eq!((&file.lens, file.error_px), (lens, Some(calibration.error_px)));
    let stored = FileStorage::new(path.to_str().unwrap(), opencv::core::FileStorage_READ, "").unwrap();
    let evidence = stored.get("image_points").unwrap().mat().unwrap();
    assert_eq!((evidence.rows(), evidence.cols()), (8, 35));
}

#[test]
fn a_board_with_oblong_squares_gives_the_same_lens() {
    let truth = Lens::ordinary(640, 480);
    for shape in [0.93, 1.03] {
        let lens = solve(filmed(&truth, 0.45, shape)).unwrap().lens;
        assert!([lens.fx, lens.fy].iter().all(|focal| (focal / truth.fx - 1.0).abs() < 0.005), "{shape}: {lens:?}");
    }
}

#[test]
fn boards_that_all_lie_flat_are_refused() {
    let error = solve(filmed(&Lens::ordinary(640, 480), 0.0, 1.0)).err().unwrap();
    assert!(error.to_string().contains("Tilt the board"), "{error}");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_file_gives_a_usable_lens_or_an_error(
        layout in 0..LAYOUTS.len(),
        edits in prop::collection::vec((0..400_usize, 0..9_usize, "[-\\[\\]{}<>/:,.&*!\"'e0-9\n é]{0,3}"), 1..4),
    ) {
        let mut bytes = LAYOUTS[layout].as_bytes().to_vec();
        for (at, cut, pasted) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + cut), pasted.into_bytes());
        }
        if let Ok(lens) = parse("lens", &bytes).and_then(|file| file.fit((1280, 720))) {
            prop_assert!(lens.fx > 0.0 && lens.fy > 0.0 && lens.coefficients.iter().all(|k| k.is_finite()));
        }
    }

    #[test]
    fn any_lens_is_read_exactly(fx in 300.0..3000.0, cx in 500.0..700.0, coefficients in prop::collection::vec(-2.0..2.0, 8)) {
        let lens = Lens { fx, fy: fx * 1.01, cx, coefficients, ..Lens::ordinary(1280, 720) };
        prop_assert_eq!(read(&serde_json::to_string(&lens).unwrap()).lens, lens);
    }
}
