//! Videos as phones, editors and recorders save them. The `ffmpeg` program makes each one.

use super::*;

/// Four seconds at 10 frames a second, 64 x 48, with a white top left corner. Frame n is 5n bright.
fn clip(folder: &TempDir) {
    let frames = (0..40).flat_map(|number| encoded(".png", &marked(5.0 * f64::from(number))));
    saved(folder, "frames", Vec::from_iter(frames));
    ffmpeg(folder, "-r 10 -f png_pipe -i frames -pix_fmt yuv420p -crf 1 -g 10 -sc_threshold 0 clip.mp4");
}

fn every_frame(path: &Path) -> (Vec<Frame>, Option<String>) {
    let mut reader = VideoReader::open(path).unwrap();
    let frames = Vec::from_iter(std::iter::from_fn(|| reader.read().unwrap()));
    (frames, reader.take_damage().or(reader.shortfall()))
}

fn number(frame: &Frame) -> i32 {
    (level(&frame.picture, 28, 28) / 5.0).round() as i32
}

fn tenths(frame: &Frame) -> i32 {
    (frame.time_s * 10.0).round() as i32
}

#[test]
fn an_ordinary_video_is_read_to_its_end_and_not_called_cut_short() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let sound = "-i clip.mp4 -f lavfi -i sine=duration=20";
    let thumbnail = |size| format!("-i clip.mp4 -filter_complex [0]trim=end_frame=1,scale={size}[still]");
    let first = "-map [still] -map 0:v -c:v:1 copy";
    for (command, numbers) in [
        (format!("{sound} -c:v copy sound.mkv"), 0..40),
        (format!("{sound} -c:v copy sound.mp4"), 0..40),
        (format!("{sound} -c:v copy sound.flv"), 0..40),
        (format!("{sound} -c:v copy sound.ts"), 0..40),
        (format!("{sound} -q:v 1 sound.wmv"), 0..40),
        (format!("{sound} -q:v 1 sound.avi"), 0..40),
        (format!("{} {first} small-first.mp4", thumbnail("32:24")), 0..40),
        (format!("{} {first} large-first.mkv", thumbnail("128:96")), 0..40),
        (format!("{} {first} -c:v:0 png -disposition:v:0 attached_pic cover.mp4", thumbnail("128:96")), 0..40),
        ("-i clip.mp4 -filter_complex [0]scale=32:24[a] -map [a] -map 0:v -c:v:1 copy preview.mov".into(), 0..40),
        ("-ss 2.7 -i clip.mp4 -c copy trimmed.mp4".into(), 27..40),
        ("-i clip.mp4 -c copy -output_ts_offset 100 late.mkv".into(), 0..40),
        ("-i clip.mp4 -c copy -movflags frag_keyframe fragments.mp4".into(), 0..40),
        ("-i clip.mp4 -c copy bare.h264".into(), 0..40),
    ] {
        let (frames, shortfall) = every_frame(&ffmpeg(&folder, &command));
        let mut seen = Vec::from_iter(frames.iter().map(number));
        // Formats of a fixed rate repeat a frame to keep up with the sound.
        seen.dedup();
        assert_eq!((seen, shortfall), (Vec::from_iter(numbers), None), "{command}");
        assert_eq!((frames[0].time_s, frames[0].picture.size()), (0.0, (64, 48)), "{command}");
    }
    let longer_sound = VideoReader::open(&folder.path().join("sound.mkv")).unwrap();
    assert!((longer_sound.timing().duration_s.unwrap() - 4.0).abs() < 0.05);
}

#[test]
fn a_pause_keeps_its_length_and_shows_the_frame_before_it() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let pause = "-vf setpts='PTS+gte(T,1)*30/TB' -vsync vfr -crf 1";
    let path = ffmpeg(&folder, &format!("-i clip.mp4 -f lavfi -i sine=duration=34 {pause} paused.mp4"));
    let (frames, shortfall) = every_frame(&path);
    assert_eq!((Vec::from_iter(frames.iter().map(tenths)), shortfall), ((0..10).chain(310..340).collect(), None));
    let mut reader = VideoReader::open(&path).unwrap();
    assert_eq!(reader.timing().frame_rate, Some(10.0));
    for (time_s, shown) in [(20.0, 9), (32.0, 20), (30.9, 9), (31.0, 10)] {
        reader.seek(time_s).unwrap();
        assert_eq!(number(&reader.read().unwrap().unwrap()), shown, "{time_s}");
    }
}

#[test]
fn seeking_is_exact_in_formats_with_no_index() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    for output in ["-c copy a.ts", "-c copy a.h264", "-c copy a.flv", "-q:v 1 a.mjpeg", "-c copy -live 1 a.mkv"] {
        let path = ffmpeg(&folder, &format!("-i clip.mp4 {output}"));
        let (frames, _) = every_frame(&path);
        let mut reader = VideoReader::open(&path).unwrap();
        for wanted in [35, 12, 12, 13, 39, 0, 29, 20] {
            reader.seek(frames[wanted].time_s + 0.01).unwrap();
            let frame = reader.read().unwrap().unwrap();
            assert_eq!((number(&frame), frame.time_s), (wanted as i32, frames[wanted].time_s), "{output}");
        }
    }
}

#[test]
fn joined_recordings_keep_their_own_sizes_and_time_runs_on() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let parts = ["-i clip.mp4 -c copy a.ts", "-i clip.mp4 -s 96x64 -c:v libx264 -crf 1 b.ts"];
    let joined = parts.map(|command| fs::read(ffmpeg(&folder, command)).unwrap()).concat();
    let (frames, trouble) = every_frame(&saved(&folder, "joined.ts", joined));
    assert_eq!(trouble, None);
    assert_eq!(Vec::from_iter(frames.iter().map(tenths)), Vec::from_iter(0..80));
    assert_eq!((frames[20].picture.size(), number(&frames[20])), ((64, 48), 20));
    assert_eq!((frames[60].picture.size(), number(&frames[60])), ((96, 64), 20));
}

#[test]
fn a_video_that_was_cut_says_how_much_is_left() {
    let folder = TempDir::new().unwrap();
    let film = "-f lavfi -i testsrc2=size=160x120:rate=10:duration=30 -f lavfi -i sine=duration=30:sample_rate=11025";
    for output in ["-movflags faststart a.mp4", "a.mkv", "-c:v mjpeg a.avi", "a.flv"] {
        let whole = ffmpeg(&folder, &format!("{film} -preset ultrafast {output}"));
        let bytes = fs::read(&whole).unwrap();
        let (frames, shortfall) = every_frame(&saved(&folder, "cut", &bytes[..bytes.len() * 9 / 10]));
        let told = format!("stops after {:.0} of its 30 seconds", frames.last().unwrap().time_s + 0.1);
        assert!(shortfall.as_ref().is_some_and(|words| words.contains(&told)), "{output}: {shortfall:?}");
        let last = &frames[frames.len() - 1];
        let uncut = &every_frame(&whole).0[frames.len() - 1];
        let difference = core::norm2_def(last.picture.grey().unwrap(), uncut.picture.grey().unwrap()).unwrap();
        assert_eq!(difference, 0.0, "{output} ends with half a frame");
    }
}

/// All that playing a file gives but its frames.
async fn notices(path: PathBuf) -> Vec<String> {
    let mut frames = open(&Source::Path(path), SourceOptions::default()).await.unwrap();
    let mut words = Vec::new();
    loop {
        match next_word(&mut frames).await.as_str() {
            "frame" => {}
            "end" => return words,
            word => words.push(word.to_owned()),
        }
    }
}

#[tokio::test]
async fn a_damaged_stretch_is_named_once_and_the_video_plays_on() {
    let folder = TempDir::new().unwrap();
    let film = "-f lavfi -i testsrc2=size=160x120:rate=20:duration=30 -g 20 -preset ultrafast";
    for output in ["a.mp4", "a.mkv", "a.ts", "a.flv", "-c:v mjpeg a.avi", "-c:v libvpx -deadline realtime a.webm"] {
        let whole = ffmpeg(&folder, &format!("{film} {output}"));
        assert_eq!(notices(whole.clone()).await, [""; 0], "{output}");
        let mut bytes = fs::read(&whole).unwrap();
        let length = bytes.len();
        bytes[length / 2..][..length / 20].fill(0);
        let said = notices(saved(&folder, "spoilt", &bytes)).await;
        let is_placed = (13..=17).any(|time_s| said.concat().contains(&format!("is damaged near {time_s} seconds")));
        assert!(is_placed && said[1] == "recovered" && !said[2..].concat().contains("damaged"), "{output}: {said:?}");
    }
}

#[test]
fn every_pixel_format_gives_the_same_colours_and_greys() {
    let folder = TempDir::new().unwrap();
    // A width at which rows are padded.
    let mut pixels = flat(70, 48, 0.0);
    let patches = [(20, Scalar::all(255.0)), (40, Scalar::new(40.0, 200.0, 90.0, 0.0))];
    for (x, colour) in patches {
        imgproc::rectangle(&mut pixels, Rect::new(x, 0, 30, 48), colour, -1, imgproc::LINE_8, 0).unwrap();
    }
    saved(&folder, "a.png", encoded(".png", &pixels));
    for format in [
        "-pix_fmt yuv420p -c:v ffv1",
        "-pix_fmt yuv422p10le -c:v ffv1",
        "-pix_fmt yuv444p16le -c:v ffv1",
        "-pix_fmt yuvj420p -c:v mjpeg -q:v 1",
        "-pix_fmt yuv420p -c:v ffv1 -vf scale=out_range=pc -color_range pc",
        "-pix_fmt yuv420p -c:v ffv1 -vf scale=out_color_matrix=bt709 -colorspace bt709",
        "-pix_fmt yuyv422 -c:v rawvideo",
        "-pix_fmt rgb24 -c:v png",
        "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -c:v png",
        "-pix_fmt gray -c:v png",
    ] {
        let picture = every_frame(&ffmpeg(&folder, &format!("-i a.png {format} a.mkv"))).0.remove(0).picture;
        assert!(level(&picture, 5, 24) <= 1.0 && level(&picture, 30, 24) >= 254.0, "{format}");
        if !format.contains("gray") {
            let mut pixels = vec![*picture.colour().unwrap().at_2d::<core::Vec3b>(24, 69).unwrap()];
            if let Some(reduced) = picture.colour_reduced(2).unwrap() {
                pixels.push(*reduced.at_2d(12, 34).unwrap());
            }
            for found in pixels {
                assert!(found.0.iter().zip([40, 200, 90]).all(|(a, b)| a.abs_diff(b) <= 4), "{format}: {found:?}");
            }
        }
    }
}

#[test]
fn every_turn_and_mirror_comes_out_upright_in_each_form() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let mut bytes = fs::read(folder.path().join("clip.mp4")).unwrap();
    let matrix = bytes.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
    // The track's matrix, and where the white corner then is.
    for ([a, b, c, d], size, (x, y)) in [
        ([1, 0, 0, 1], (64, 48), (0, 0)),
        ([-1, 0, 0, 1], (64, 48), (48, 0)),
        ([1, 0, 0, -1], (64, 48), (0, 32)),
        ([-1, 0, 0, -1], (64, 48), (48, 32)),
        ([0, 1, 1, 0], (48, 64), (0, 0)),
        ([0, 1, -1, 0], (48, 64), (32, 0)),
        ([0, -1, 1, 0], (48, 64), (0, 48)),
        ([0, -1, -1, 0], (48, 64), (32, 48)),
    ] {
        bytes[matrix..][..20].copy_from_slice(&[a, b, 0, c, d].map(|entry: i32| (entry << 16).to_be_bytes()).concat());
        let picture = every_frame(&saved(&folder, "turned.mp4", &bytes)).0.remove(0).picture;
        assert_eq!(picture.size(), size);
        let corner = picture.grey_within(Rect::new(x + 2, y + 4, 12, 8)).unwrap();
        assert!(corner.size().unwrap() == core::Size::new(12, 8) && core::mean_def(&corner).unwrap()[0] > 250.0);
        assert!(level(&picture, x + 8, y + 8) > 250.0);
        assert!(picture.colour().unwrap().at_2d::<core::Vec3b>(y + 8, x + 8).unwrap()[1] > 250);
        assert!(picture.colour_reduced(8).unwrap().unwrap().at_2d::<core::Vec3b>(y / 8, x / 8).unwrap()[1] > 250);
    }
    let inside = "-i clip.mp4 -c copy -bsf:v h264_metadata=display_orientation=insert:rotate=-90 inside.mkv";
    let (frames, _) = every_frame(&ffmpeg(&folder, inside));
    assert!(frames.iter().all(|frame| frame.picture.size() == (48, 64) && level(&frame.picture, 40, 8) > 250.0));
}

#[test]
fn wide_and_tall_pixels_come_out_square() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    for (output, size) in [
        ("-vf scale=32:48,setsar=2 wide.mp4", (64, 48)),
        ("-vf scale=64:24,setsar=1/2 -c:v libx264 tall.ts", (64, 48)),
        ("-c copy -aspect 8:3 said-by-the-container.mkv", (128, 48)),
    ] {
        let picture = every_frame(&ffmpeg(&folder, &format!("-i clip.mp4 {output}"))).0.remove(0).picture;
        assert_eq!(picture.size(), size, "{output}");
        let edge = size.0 as i32 / 4;
        assert!(level(&picture, edge - 4, 12) > 230.0 && level(&picture, edge + 4, 12) < 25.0, "{output}");
    }
}

#[tokio::test]
async fn a_playlist_opens_no_other_file_and_no_connection() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let part = ffmpeg(&folder, "-i clip.mp4 -c copy part.ts");
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/part.ts", server.local_addr().unwrap());
    let playlist = |entry: &str| format!("#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{entry}\n#EXT-X-ENDLIST\n");
    for (name, text) in [
        ("local.m3u8", playlist(part.to_str().unwrap())),
        ("remote.m3u8", playlist(&address)),
        // With no name to go by, libav looks in the current folder.
        ("list.mp4", "ffconcat version 1.0\nfile fixtures/games/demo.mp4\n".into()),
    ] {
        assert!(refusal(&saved(&folder, name, text)).await.contains("not a picture or video"), "{name}");
    }
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}

#[tokio::test]
async fn sound_alone_and_huge_frames_are_refused() {
    let folder = TempDir::new().unwrap();
    let sound = ffmpeg(&folder, "-f lavfi -i sine=duration=1 a.m4a");
    assert!(refusal(&sound).await.contains("not a picture or video"));
    let huge = ffmpeg(&folder, "-f lavfi -i color=size=20480x16 -frames:v 1 -c:v ffv1 a.mkv");
    assert!(refusal(&huge).await.contains("20480 x 16 pixels, over the limit"));
    let stretched = ffmpeg(&folder, "-f lavfi -i color=size=640x64 -frames:v 1 -vf setsar=50 a.mp4");
    assert!(refusal(&stretched).await.contains("32000 x 64 pixels, over the limit"));
}

#[test]
fn a_damaged_video_is_read_or_named() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let wholes = ["a.mp4", "a.mkv", "a.ts", "a.avi"]
        .map(|name| fs::read(ffmpeg(&folder, &format!("-i clip.mp4 -c copy {name}"))).unwrap());
    proptest!(seeded(128), |(kind in 0..4_usize, changes in prop::collection::vec(any::<(usize, u8)>(), 1..12))| {
        let mut bytes = wholes[kind].clone();
        for (at, byte) in changes {
            bytes[at % wholes[kind].len()] = byte;
        }
        let play = || {
            let mut reader = VideoReader::open(&saved(&folder, "damaged", &bytes))?;
            let mut latest_s = 0.0;
            while let Some(frame) = reader.read()? {
                assert!(frame.time_s >= latest_s && frame.picture.grey().is_ok());
                latest_s = frame.time_s;
            }
            reader.seek(2.0)
        };
        if let Err(error) = play() {
            prop_assert!(error.to_string().contains("damaged "), "{error}");
        }
    });
}

#[tokio::test]
async fn frames_that_nobody_needs_may_be_left_out_and_the_rest_are_unharmed() {
    let folder = TempDir::new().unwrap();
    clip(&folder);
    let source = Source::Path(ffmpeg(&folder, "-i clip.mp4 -crf 1 -bf 3 -b_strategy 0 between.mp4"));
    let frames = frames_of(source, SourceOptions { needed_per_second: Some(2.0), ..Default::default() }, 99).await;
    let numbers = Vec::from_iter(frames.iter().map(number));
    assert_eq!(numbers, Vec::from_iter(frames.iter().map(tenths)));
    assert!(numbers.len() < 40 && (0..40).step_by(5).all(|needed| numbers.contains(&needed)), "{numbers:?}");
}
