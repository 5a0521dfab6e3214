//! Finds a lens among the many names and layouts that calibration tools use.

use anyhow::{Context, Result, anyhow, bail, ensure};

use tablesight_core::geometry::{Lens, LensModel};
use tablesight_core::text::bare;

use super::tree::Tree;

const MATRIX: &str =
    "cameramatrix k mtx intrinsics intrinsicmatrix cameraintrinsics intrinsic cammatrix cameramat matrix k1 k2 m1 m2";
const DISTORTION: &str = "distortioncoefficients d dist distcoeffs distcoefs distcoeff distcoef distortion \
                          distortioncoeffs distortioncoeff distortioncoefs distcoefficients distortionparameters \
                          distortionmatrix coefficients coeffs";
const MODEL: &str = "distortionmodel model lensmodel cameramodel modeltype cameratype";
const SIZE: &str = "imagesize resolution cameraresolution imageresolution framesize imgsize dim size image";
const WIDTH: &str = "imagewidth imagesizewidth framewidth imgwidth width";
const HEIGHT: &str = "imageheight imagesizeheight frameheight imgheight height";
const ERROR: &str = "avgreprojectionerror rms reprojectionerror";

/// The entries of one map.
#[derive(Clone, Copy)]
struct Entries<'a>(&'a [(String, Tree)]);

/// The map that holds a lens, and the maps round it, innermost first.
struct Scope<'a>(Vec<Entries<'a>>);

/// The lens, with a size of zero if none is given, and its reprojection error.
pub fn read(tree: &Tree) -> Result<(Lens, Option<f64>)> {
    let mut scopes = Vec::new();
    find_lenses(tree, &[], &mut scopes);
    let (scope, others) = scopes.split_first().context(
        "it has no camera_matrix, nor fx, fy, cx and cy. Use a calibration from OpenCV, ROS or `tablesight lens calibrate`",
    )?;
    let lens = scope.lens()?;
    let same = others.iter().all(|other| other.lens().is_ok_and(|other| other == lens));
    ensure!(same, "it holds more than one camera. Keep only the one over the table");
    Ok((lens, scope.number(ERROR).ok().flatten()))
}

fn find_lenses<'a>(node: &'a Tree, outer: &[Entries<'a>], found: &mut Vec<Scope<'a>>) {
    match node {
        Tree::Text(_) => {}
        Tree::List(items) => {
            for item in items {
                find_lenses(item, outer, found);
            }
        }
        Tree::Map(entries) => {
            let maps = [&[Entries(entries)], outer].concat();
            if maps[0].named("fx").next().is_some() || maps[0].matrices().next().is_some() {
                found.push(Scope(maps));
            } else {
                for (_, value) in entries {
                    find_lenses(value, &maps, found);
                }
            }
        }
    }
}

impl<'a> Entries<'a> {
    /// The values under any of `names`, in their order. SLAM tools write `Camera.fx`.
    fn named(self, names: &str) -> impl Iterator<Item = (&str, &'a Tree)> {
        names.split(' ').flat_map(move |name| {
            let is_name = move |key: &str| key == name || key.strip_prefix("camera") == Some(name);
            self.0.iter().filter(move |(key, _)| is_name(key)).map(move |(_, value)| (name, value))
        })
    }

    /// Stereo files call their matrices K1 and K2, which elsewhere are single coefficients.
    fn matrices(self) -> impl Iterator<Item = &'a Tree> {
        self.named(MATRIX).map(|(_, value)| value).filter(|value| match value {
            Tree::Text(text) => text.split_whitespace().nth(3).is_some(),
            Tree::List(_) => true,
            Tree::Map(entries) => Entries(entries).named("data").next().is_some(),
        })
    }
}

impl<'a> Scope<'a> {
    /// The nearest value under the first of `names` that is there.
    fn get(&self, names: &str) -> Result<Option<&'a Tree>> {
        let Some((map, (name, value))) = self.0.iter().find_map(|map| Some((map, map.named(names).next()?))) else {
            return Ok(None);
        };
        ensure!(map.named(name).all(|(_, other)| other == value), "it gives {name} twice. Remove the wrong one");
        Ok(Some(value).filter(|value| !matches!(value, Tree::Text(text) if ["", "null", "~"].contains(&text.trim()))))
    }

    fn number(&self, names: &str) -> Result<Option<f64>> {
        let Some(value) = self.get(names)? else { return Ok(None) };
        let name = names.rsplit(' ').next().unwrap_or_default();
        match numbers(value).with_context(|| format!("in {name}"))?[..] {
            [number] => Ok(Some(number)),
            _ => bail!("{name} should be one number"),
        }
    }

    /// This scope, looking first inside a map that it holds.
    fn within(&self, entries: &'a [(String, Tree)]) -> Self {
        Self([&[Entries(entries)], &self.0[..]].concat())
    }

    fn lens(&self) -> Result<Lens> {
        let [fx, fy, cx, cy] = self.projection()?;
        let (width, height) = self.size()?.unwrap_or_default();
        let in_pixels = [fx, fy].iter().all(|focal| (10.0..1e6).contains(focal)) && (0.5..=2.0).contains(&(fx / fy));
        ensure!(in_pixels, "its focal lengths, {fx} and {fy}, are not a camera's. They should be in pixels, and alike");
        let inside = |centre: f64, side: u32| centre > 1.0 && (side == 0 || centre < f64::from(side));
        ensure!(
            inside(cx, width) && inside(cy, height),
            "its centre ({cx}, {cy}) is outside the picture. Check its size"
        );
        let (model, coefficients) = self.distortion(fx / cx.max(cy))?;
        Ok(Lens { width, height, fx, fy, cx, cy, model, coefficients })
    }

    /// fx, fy, cx and cy.
    fn projection(&self) -> Result<[f64; 4]> {
        let mut matrices = self.0[0].matrices().map(|matrix| numbers(matrix).context("in the camera matrix"));
        let Some(matrix) = matrices.next().transpose()? else {
            let needed =
                |names: &str| self.number(names)?.with_context(|| format!("it gives no {}. Add it", &names[..2]));
            return Ok([needed("fx")?, needed("fy")?, needed("cx ppx")?, needed("cy ppy")?]);
        };
        let alone = matrices.all(|other| other.is_ok_and(|other| other == matrix));
        ensure!(alone, "it holds more than one camera matrix. Keep only the one for the camera over the table");
        match matrix[..] {
            [fx, fy, cx, cy] => Ok([fx, fy, cx, cy]),
            // By rows, or by columns as MATLAB and Eigen keep it.
            [fx, skew, cx, 0.0, fy, cy, 0.0, 0.0, 1.0] | [fx, 0.0, 0.0, skew, fy, 0.0, cx, cy, 1.0] => {
                ensure!(
                    skew.abs() <= 1e-3 * fx.abs(),
                    "its camera matrix has a skew of {skew}. Calibrate without skew"
                );
                Ok([fx, fy, cx, cy])
            }
            _ => bail!("its camera matrix of {} numbers is not [fx, 0, cx, 0, fy, cy, 0, 0, 1]. Mend it", matrix.len()),
        }
    }

    fn size(&self) -> Result<Option<(u32, u32)>> {
        let pair = |scope: &Self| match (scope.number(WIDTH)?, scope.number(HEIGHT)?) {
            (Some(width), Some(height)) => Ok(vec![width, height]),
            (None, None) => Ok(Vec::new()),
            _ => Err(anyhow!("it gives only one of the picture's width and height. Add the other")),
        };
        let mut sides = pair(self)?;
        if sides.is_empty() {
            sides = match self.get(SIZE)? {
                Some(Tree::Map(entries)) if Entries(entries).named("data").next().is_none() => {
                    pair(&self.within(entries))?
                }
                // Names as loose as `image` may hold something else.
                Some(Tree::Text(text)) => numbers(&Tree::Text(text.replace(['x', 'X', '×'], " "))).unwrap_or_default(),
                Some(value) => numbers(value).context("in the picture size")?,
                None => Vec::new(),
            };
        }
        let is_side = |side: f64| side.fract() == 0.0 && (16.0..=100_000.0).contains(&side);
        match sides[..] {
            [] | [_] | [0.0, 0.0] => Ok(None),
            [width, height] if is_side(width) && is_side(height) => Ok(Some((width as u32, height as u32))),
            _ => bail!("its picture size should be a width and a height, in whole pixels"),
        }
    }

    /// `narrowness` is the focal length over half the picture's long side.
    fn distortion(&self, narrowness: f64) -> Result<(LensModel, Vec<f64>)> {
        let named = self.model()?;
        let (implied, coefficients) = match self.get(DISTORTION)? {
            Some(Tree::Map(entries)) if Entries(entries).named("data").next().is_none() => {
                self.within(entries).separate_coefficients(named)?
            }
            Some(value) => (None, numbers(value).context("in the distortion coefficients")?),
            None => self.separate_coefficients(named)?,
        };
        // A list splits `-0,22` in two.
        let are_whole = coefficients.iter().all(|coefficient| coefficient.fract() == 0.0);
        ensure!(
            !are_whole || coefficients.iter().all(|coefficient| coefficient.abs() <= 1.0),
            "its distortion coefficients are all whole numbers. Write them with a point for decimals"
        );
        let model = match (named.or(implied), &coefficients[..]) {
            (Some(model), _) => model,
            // An ordinary lens's third and fourth are tiny, and a fisheye's view is wide.
            (None, &[_, _, p1, p2]) if p1.abs().max(p2.abs()) > if narrowness > 1.5 { 0.02 } else { 0.0 } => bail!(
                "its four distortion coefficients could be a fisheye's or an ordinary lens's. Add \
                 distortion_model: equidistant for a fisheye, or distortion_model: plumb_bob"
            ),
            (None, _) => LensModel::Pinhole,
        };
        let (counts, used) =
            if model == LensModel::Fisheye { (&[0, 4, 5][..], 4) } else { (&[0, 2, 4, 5, 8, 12, 14][..], 12) };
        let count = coefficients.len();
        ensure!(
            counts.contains(&count),
            "it has {count} distortion coefficients, where OpenCV has 4, 5, 8, 12 or 14, or 4 for a fisheye"
        );
        let unused = coefficients.iter().skip(used).all(|&coefficient| coefficient == 0.0);
        ensure!(unused, "only its first {used} distortion coefficients can be used. Calibrate with the ordinary model");
        Ok((model, coefficients))
    }

    /// Coefficients given one by one, and the model that their names imply.
    fn separate_coefficients(&self, named: Option<LensModel>) -> Result<(Option<LensModel>, Vec<f64>)> {
        let list = |names: &str| self.get(names)?.map_or(Ok(Vec::new()), numbers);
        let radial = list("radialdistortion")?;
        let tangential = list("tangentialdistortion")?;
        if let ([k1, k2, rest @ ..], [] | [_, _]) = (&radial[..], &tangential[..]) {
            let tangential = if tangential.is_empty() { &[0.0; 2] } else { &tangential[..] };
            return Ok((Some(LensModel::Pinhole), [&[*k1, *k2], tangential, rest].concat()));
        }
        if self.number("k1")?.is_none() {
            let mut keys = self.0[0].0.iter().map(|(key, _)| key);
            let unknown = keys.find(|key| key.contains("dist") && !key.contains("model") && !key.contains("distance"));
            return unknown.map_or(Ok((None, Vec::new())), |key| {
                Err(anyhow!("its entry \"{key}\" is not understood. Give distortion_coefficients as a list"))
            });
        }
        let p1 = self.number("p1")?;
        let k4 = self.number("k4")?;
        let model = named.unwrap_or(if p1.is_none() && k4.is_some() { LensModel::Fisheye } else { LensModel::Pinhole });
        let names = match (model, k4) {
            (LensModel::Fisheye, _) => "k1 k2 k3 k4",
            (LensModel::Pinhole, None) => "k1 k2 p1 p2 k3",
            (LensModel::Pinhole, Some(_)) => "k1 k2 p1 p2 k3 k4 k5 k6",
        };
        let coefficients = names.split(' ').map(|name| Ok(self.number(name)?.unwrap_or(0.0))).collect::<Result<_>>()?;
        Ok((Some(model), coefficients))
    }

    fn model(&self) -> Result<Option<LensModel>> {
        if let Some(Tree::Text(flag)) = self.get("fisheyemodel fisheye isfisheye")? {
            let off = ["false", "no"].contains(&bare(flag).as_str()) || flag.trim().parse() == Ok(0.0);
            return Ok(Some(if off { LensModel::Pinhole } else { LensModel::Fisheye }));
        }
        let mut model = None;
        for (key, value) in self.0.iter().flat_map(|map| map.named(MODEL)) {
            let Tree::Text(name) = value else { continue };
            let known = match bare(name).as_str() {
                "plumbbob" | "rationalpolynomial" | "radtan" | "radialtangential" | "brownconrady" | "pinhole"
                | "opencv" | "none" | "" => LensModel::Pinhole,
                "equidistant" | "equi" | "fisheye" | "opencvfisheye" | "kannalabrandt" | "kannalabrandt4"
                | "kannalabrandt8" => LensModel::Fisheye,
                // Under the looser names it may be the camera's make.
                other if key != "distortionmodel" && !["omni", "mei", "ds", "eucm"].contains(&other) => continue,
                _ => bail!(
                    "its lens model \"{}\" is not known. Use plumb_bob, rational_polynomial or equidistant",
                    brief(name)
                ),
            };
            model = model.or(Some(known));
        }
        Ok(model)
    }
}

/// Every number in a value, be it a list, rows of lists, OpenCV's matrix or a line of text.
fn numbers(value: &Tree) -> Result<Vec<f64>> {
    match value {
        Tree::List(items) => Ok(items.iter().map(numbers).collect::<Result<Vec<_>>>()?.concat()),
        Tree::Map(entries) => {
            numbers(Scope(vec![Entries(entries)]).get("data")?.context("there is no data. Give a list of numbers")?)
        }
        Tree::Text(text) => {
            let words = text.split(|letter: char| letter.is_whitespace() || "[]();".contains(letter));
            let words = words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty());
            let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
            let advice = "Write plain numbers, with a point for decimals";
            words
                .map(|word| number(word).with_context(|| format!("\"{}\" is not a number. {advice}", brief(word))))
                .collect()
        }
    }
}

fn brief(text: &str) -> String {
    text.chars().take(40).flat_map(char::escape_debug).collect()
}
