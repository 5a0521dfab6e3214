//! HEIC and AVIF files, put together here box by box round a tile that the `ffmpeg` program encodes.

use super::*;

const HEVC: &str = "-c:v libx265 -x265-params log-level=none";
const AV1: &str = "-c:v libaom-av1 -cpu-used 8";
/// EXIF that asks for a quarter turn clockwise. Phones write it as well as `irot`.
const EXIF: &[u8] = b"\0\0\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

fn boxed(kind: &str, parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    [&(contents.len() as u32 + 8).to_be_bytes(), kind.as_bytes(), &contents].concat()
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// 64 pixels square and green, with a white top left corner.
struct Tile {
    is_av1: bool,
    configuration: Vec<u8>,
    data: Vec<u8>,
}

impl Tile {
    fn new(codec: &str, pixel_format: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let picture = "-f lavfi -i color=0x20a040:size=64x64,drawbox=w=16:h=16:color=white:t=fill -frames:v 1";
        let command =
            format!("{picture} {codec} -crf 4 -vf scale=out_range=pc -color_range pc -pix_fmt {pixel_format}");
        let video = fs::read(ffmpeg(&folder, &format!("{command} tile.mp4"))).unwrap();
        let find = |kind: &[u8]| {
            let start = memchr::memmem::find(&video, kind).unwrap() - 4;
            video[start..][..u32::from_be_bytes(*video[start..].first_chunk().unwrap()) as usize].to_vec()
        };
        let is_av1 = codec == AV1;
        Self { is_av1, configuration: find(if is_av1 { b"av1C" } else { b"hvcC" }), data: find(b"mdat")[8..].to_vec() }
    }

    /// A photograph laid out as iOS 18 does it: a grid, here of two tiles side by side, and an HDR version of that,
    /// which shares its gain map and its EXIF.
    fn photograph(&self, [width, height]: [u16; 2], transform: &[u8]) -> Vec<u8> {
        let (brand, coded) = if self.is_av1 { ("avif", "av01") } else { ("heic", "hvc1") };
        let grid = [&[0, 0, 0, 1], &words(&[width, height])[..]].concat();
        let properties = [
            &self.configuration[..],
            &boxed("ispe", &[&words(&[0, 0, 0, 64, 0, 64])]),
            &boxed("ispe", &[&words(&[0, 0, 0, width, 0, height])]),
            transform,
            &boxed("auxC", &[&[0; 4], b"urn:com:apple:photo:2020:aux:hdrgainmap\0"]),
        ];
        // Each item's kind, data and properties. Items and properties count from 1.
        let items: [(&str, &[u8], &[u8]); 6] = [
            ("grid", &grid, &[3, 0x84]),
            (coded, &self.data, &[0x81, 2]),
            (coded, &self.data, &[0x81, 2]),
            (coded, &self.data, &[0x81, 2, 0x85]),
            ("tmap", &[0; 62], &[3]),
            ("Exif", EXIF, &[]),
        ];
        let references =
            [("dimg", [1, 2, 2, 3]), ("dimg", [5, 2, 1, 4]), ("auxl", [4, 2, 1, 5]), ("cdsc", [6, 2, 1, 5])];
        let references = references.map(|(kind, ids)| boxed(kind, &[&words(&ids)])).concat();

        let mut kinds = Vec::new();
        let mut places = Vec::new();
        let mut owners = Vec::new();
        let mut data = Vec::new();
        for (id, (kind, bytes, properties)) in (1..).zip(items) {
            kinds.extend(boxed("infe", &[&[2, 0, 0, 0], &words(&[id, 0]), kind.as_bytes(), &[0]]));
            places.extend(words(&[id, 1, 0, 1, 0, data.len() as u16, 0, bytes.len() as u16]));
            owners.extend([&words(&[id])[..], &[properties.len() as u8], properties].concat());
            data.extend_from_slice(bytes);
        }
        let meta = [
            &[0; 4][..],
            &boxed("hdlr", &[&[0; 8], b"pict", &[0; 13]]),
            &boxed("pitm", &[&words(&[0, 0, 1])]),
            &boxed("iinf", &[&words(&[0, 0, 6]), &kinds]),
            &boxed("iref", &[&[0; 4], &references]),
            &boxed("iprp", &[&boxed("ipco", &properties), &boxed("ipma", &[&words(&[0, 0, 0, 6]), &owners])]),
            &boxed("iloc", &[&[1, 0, 0, 0, 0x44, 0], &words(&[6]), &places]),
            &boxed("idat", &[&data]),
        ];
        [boxed("ftyp", &[brand.as_bytes(), &[0; 4], b"mif1", brand.as_bytes(), b"tmap"]), boxed("meta", &meta)].concat()
    }
}

fn turned(quarters_anticlockwise: u8) -> Vec<u8> {
    boxed("irot", &[&[quarters_anticlockwise]])
}

#[test]
fn a_phone_s_photograph_is_read_in_every_codec_and_depth() {
    let folder = TempDir::new().unwrap();
    for (codec, format) in [(HEVC, "yuv420p"), (HEVC, "yuv420p10le"), (AV1, "yuv420p"), (AV1, "yuv444p10le")] {
        let file = Tile::new(codec, format).photograph([120, 60], &turned(0));
        let picture = read_picture(&saved(&folder, "photo", file)).unwrap();
        assert_eq!(picture.size(), (120, 60));
        assert!(level(&picture, 8, 8) > 245.0 && level(&picture, 72, 8) > 245.0, "{codec} {format}");
        let found = picture.colour().unwrap().at_2d::<core::Vec3b>(50, 110).unwrap().0;
        assert!(found.iter().zip([0x40, 0xA0, 0x20]).all(|(a, b)| a.abs_diff(b) <= 6), "{codec} {format}: {found:?}");
    }
}

#[test]
fn it_is_turned_or_mirrored_once_whatever_its_exif_says() {
    let folder = TempDir::new().unwrap();
    let tile = Tile::new(HEVC, "yuv420p");
    for (transform, size, (x, y)) in [
        (turned(1), (64, 128), (8, 120)),
        (turned(2), (128, 64), (120, 56)),
        (turned(3), (64, 128), (56, 8)),
        (boxed("imir", &[&[0]]), (128, 64), (8, 56)),
        (boxed("imir", &[&[1]]), (128, 64), (120, 8)),
    ] {
        let picture = read_picture(&saved(&folder, "photo", tile.photograph([128, 64], &transform))).unwrap();
        assert!(picture.size() == size && level(&picture, x, y) > 245.0, "{transform:?}");
    }
}

#[tokio::test]
async fn they_open_alone_and_in_a_folder_and_bad_ones_are_named() {
    let folder = TempDir::new().unwrap();
    let tile = Tile::new(HEVC, "yuv420p");
    let whole = tile.photograph([128, 64], &turned(0));
    let alone = saved(&folder, "IMG_1.HEIC", &whole);
    saved(&folder, "IMG_2.avif", Tile::new(AV1, "yuv420p").photograph([128, 64], &turned(0)));
    for (path, count) in [(alone, 1), (folder.path().into(), 2)] {
        let frames = frames_of(Source::Path(path), SourceOptions::default(), 9).await;
        assert!(frames.len() == count && frames.iter().all(|frame| frame.still));
    }
    // The grid's own size comes first in the data.
    let mut lying = whole.clone();
    lying[memchr::memmem::find(&whole, b"idat").unwrap() + 8..][..4].copy_from_slice(&words(&[30_000, 30_000]));
    for (bytes, cause) in [
        (&lying[..], "damaged"),
        (&whole[..whole.len() / 2], "cut short"),
        (&whole[..60], "cut short"),
        (&tile.photograph([12_000, 9000], &turned(0)), "12000 x 9000 pixels, over the limit"),
    ] {
        let message = refusal(&saved(&folder, "bad.heic", bytes)).await;
        assert!(message.contains("bad.heic") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_one_is_read_or_named() {
    let folder = TempDir::new().unwrap();
    let wholes = [HEVC, AV1].map(|codec| Tile::new(codec, "yuv420p").photograph([128, 64], &turned(1)));
    proptest!(seeded(128), |(kind in 0..2_usize, changes in prop::collection::vec(any::<(usize, u8)>(), 1..4))| {
        let mut bytes = wholes[kind].clone();
        for (at, byte) in changes {
            bytes[at % wholes[kind].len()] = byte;
        }
        if let Err(error) = read_picture(&saved(&folder, "broken", bytes)) {
            prop_assert!(error.to_string().contains("broken "), "{error}");
        }
    });
}
