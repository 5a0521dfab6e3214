//! What a lived-in room does to a camera's pictures. The table itself, and so the truth, stays as it was.

use std::f64::consts::{PI, TAU};

use anyhow::Result;
use opencv::core::{self, CV_32FC3, Mat, MatTraitConst, MatTraitManual, Point, Point2f, Scalar, Size, Vec3f};
use opencv::imgproc;

use tablesight_frame::{Picture, calib};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Disturbance {
    /// The mount swings, by this much at most.
    Sway { px: f64 },
    /// The mount creeps, and stays where it has crept to.
    Sag { px_per_s: f64 },
    /// A cheap lamp's bands, somewhere else in every frame.
    Bands { depth: f64 },
    /// Someone between the lamp and the table shifts their weight.
    Shadow,
    /// A patch of sun with a sharp edge, as clouds pass.
    Sunshine,
    /// Automatic exposure and white balance wander.
    Hunting,
    /// Autofocus goes out to this blur and comes back, once.
    Refocus { blur_px: f64 },
    /// Someone sits at each side of the picture, and is never still.
    Sitters,
    /// The picture comes at this share of its size.
    Shrunk { share: f64 },
    /// The picture comes on its side.
    Turned,
}

/// Disturbances, each with the times from and to which it lasts.
#[derive(Clone, Debug, Default)]
pub struct Room(pub Vec<(Disturbance, f64, f64)>);

impl Room {
    /// All that an ordinary evening has, for `seconds`.
    pub fn busy(seconds: f64) -> Self {
        use Disturbance::{Bands, Hunting, Refocus, Shadow, Sitters, Sunshine, Sway};
        let throughout = [Sitters, Shadow, Sunshine, Bands { depth: 0.06 }, Sway { px: 4.0 }, Hunting];
        let refocus_s = (1..).map(|count| f64::from(count) * 8.0).take_while(|from_s| *from_s < seconds);
        let refocusing = refocus_s.map(|from_s| (Refocus { blur_px: 2.5 }, from_s, from_s + 0.7));
        Self(throughout.map(|disturbance| (disturbance, 0.0, seconds)).into_iter().chain(refocusing).collect())
    }

    pub fn disturb(&self, picture: Picture, time_s: f64) -> Result<Picture> {
        let has_begun = |(disturbance, from_s, to_s): &&(Disturbance, f64, f64)| {
            time_s >= *from_s && (time_s < *to_s || matches!(disturbance, Disturbance::Sag { .. }))
        };
        let mut effects = Effects::default();
        for &(disturbance, from_s, to_s) in self.0.iter().filter(has_begun) {
            effects.add(disturbance, time_s.min(to_s) - from_s, to_s - from_s);
        }
        if effects == Effects::default() { Ok(picture) } else { effects.apply(picture.colour()?.try_clone()?, time_s) }
    }
}

/// What all the disturbances come to in one frame.
#[derive(Default, PartialEq)]
struct Effects {
    has_sitters: bool,
    lights: Vec<Disturbance>,
    shift_px: (f64, f64),
    blur_px: f64,
    share: Option<f64>,
    is_turned: bool,
}

impl Effects {
    fn add(&mut self, disturbance: Disturbance, age_s: f64, lasts_s: f64) {
        match disturbance {
            Disturbance::Sway { px } => {
                self.shift_px.0 += 0.6 * px * (11.0 * age_s).sin();
                self.shift_px.1 += 0.8 * px * (15.3 * age_s).sin();
            }
            Disturbance::Sag { px_per_s } => self.shift_px.1 += px_per_s * age_s,
            Disturbance::Refocus { blur_px } => self.blur_px += blur_px * (PI * age_s / lasts_s).sin(),
            Disturbance::Sitters => self.has_sitters = true,
            Disturbance::Shrunk { share } => self.share = Some(share),
            Disturbance::Turned => self.is_turned = true,
            Disturbance::Bands { .. } | Disturbance::Shadow | Disturbance::Sunshine | Disturbance::Hunting => {
                self.lights.push(disturbance)
            }
        }
    }

    fn apply(&self, mut colour: Mat, time_s: f64) -> Result<Picture> {
        let size = colour.size()?;
        let mut next = Mat::default();
        if self.has_sitters {
            draw_sitters(&mut colour, time_s)?;
        }
        if !self.lights.is_empty() {
            core::multiply(&colour, &self.light(size, time_s)?, &mut next, 1.0 / 128.0, -1)?;
            std::mem::swap(&mut colour, &mut next);
        }
        if self.blur_px > 0.1 {
            imgproc::gaussian_blur_def(&colour, &mut next, Size::default(), self.blur_px)?;
            std::mem::swap(&mut colour, &mut next);
        }
        if self.shift_px != (0.0, 0.0) || self.blur_px > 0.1 {
            // A lens that focuses also zooms a little.
            let middle = Point2f::new(size.width as f32 / 2.0, size.height as f32 / 2.0);
            let mut warp = calib::get_rotation_matrix_2d(middle, 0.01 * self.shift_px.0, 1.0 + 0.002 * self.blur_px)?;
            warp.data_typed_mut::<f64>()?[2] += self.shift_px.0;
            warp.data_typed_mut::<f64>()?[5] += self.shift_px.1;
            calib::warp_affine(&colour, &mut next, &warp)?;
            std::mem::swap(&mut colour, &mut next);
        }
        if let Some(share) = self.share {
            imgproc::resize(&colour, &mut next, Size::default(), share, share, imgproc::INTER_AREA)?;
            std::mem::swap(&mut colour, &mut next);
        }
        if self.is_turned {
            core::rotate(&colour, &mut next, core::ROTATE_90_CLOCKWISE)?;
            std::mem::swap(&mut colour, &mut next);
        }
        Ok(Picture::from_bgr(colour))
    }

    /// What each pixel is multiplied by, in 128ths.
    fn light(&self, size: Size, time_s: f64) -> Result<Mat> {
        const COLUMNS: usize = 120;
        const ROWS: usize = 68;
        let mut coarse = Mat::new_rows_cols_with_default(ROWS as i32, COLUMNS as i32, CV_32FC3, Scalar::all(128.0))?;
        for (index, gains) in coarse.data_typed_mut::<Vec3f>()?.iter_mut().enumerate() {
            let x = (index % COLUMNS) as f64 / COLUMNS as f64;
            let y = (index / COLUMNS) as f64 / ROWS as f64;
            for light in &self.lights {
                for (gain, factor) in gains.0.iter_mut().zip(light_at(*light, x, y, time_s)) {
                    *gain *= factor as f32;
                }
            }
        }
        let mut bytes = Mat::default();
        let mut light = Mat::default();
        coarse.convert_to_def(&mut bytes, core::CV_8U)?;
        imgproc::resize_def(&bytes, &mut light, size)?;
        Ok(light)
    }
}

/// The gain in blue, green and red, at a place given as shares of the picture's sides.
fn light_at(light: Disturbance, x: f64, y: f64, time_s: f64) -> [f64; 3] {
    let inside = |depth: f64, softness: f64| (0.5 + depth / softness).clamp(0.0, 1.0);
    match light {
        Disturbance::Bands { depth } => [1.0 + depth * (TAU * 3.0 * y + 23.0 * time_s).sin(); 3],
        Disturbance::Shadow => {
            let from_middle =
                (x - 0.4 - 0.06 * (1.7 * time_s).sin()).hypot(0.5 * (y - 0.9 - 0.1 * (1.1 * time_s).sin()));
            [1.0 - 0.3 * inside(0.2 - from_middle, 0.04); 3]
        }
        Disturbance::Sunshine => {
            let sun = inside(0.15 - (x - 0.55 - 0.2 * y).abs(), 0.008) * (0.5 + (0.8 * time_s).sin()).clamp(0.0, 1.0);
            [0.24, 0.28, 0.32].map(|warmth| 1.0 + warmth * sun)
        }
        Disturbance::Hunting => [-0.06, 0.0, 0.06]
            .map(|warmth| (0.92 + 0.13 * (2.1 * time_s).sin()) * (1.0 + warmth * (1.3 * time_s).sin())),
        _ => [1.0; 3],
    }
}

/// A head and a restless hand at each side, reaching a twentieth of the way in.
fn draw_sitters(colour: &mut Mat, time_s: f64) -> Result<()> {
    let width = f64::from(colour.cols());
    let height = f64::from(colour.rows());
    let unit = width / 100.0;
    for (edge, inwards, shirt) in [(0.0, 1.0, [170.0, 80.0, 40.0]), (width, -1.0, [60.0, 190.0, 210.0])] {
        let at = |depth: f64, along: f64| {
            Point::new((edge + inwards * depth * unit) as i32, (height / 2.0 + along * unit) as i32)
        };
        let wave = |rate: f64| (rate * time_s + edge).sin();
        let paint = |[blue, green, red]: [f64; 3]| Scalar::new(blue, green, red, 0.0);
        let hand = at(2.5 + wave(2.3), 6.0 + 2.0 * wave(4.7));
        imgproc::line(colour, at(-3.0, 10.0), hand, paint(shirt), (3.0 * unit) as i32, imgproc::LINE_AA, 0)?;
        for (middle, radius, fill) in
            [(hand, 1.6, [130.0, 160.0, 210.0]), (at(wave(1.9) - 2.0, 1.5 * wave(2.9)), 5.5, [30.0, 40.0, 60.0])]
        {
            imgproc::circle(colour, middle, (radius * unit) as i32, paint(fill), imgproc::FILLED, imgproc::LINE_AA, 0)?;
        }
    }
    Ok(())
}
