//! Video other than MJPEG over http. libav takes it apart, but gets every byte from us, a playlist's parts included.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{CStr, CString, c_char, c_int};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ptr;
use std::sync::Arc;

use ffmpeg_next::ffi;
use ffmpeg_next::format::context::StreamIo;
use ffmpeg_next::util::interrupt;
use reqwest::header::ACCEPT_RANGES;
use reqwest::{Response, StatusCode};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use url::Url;

use super::camera::NetworkCamera;
use super::ended::Ended;
use super::http::{get, header_values};
use super::urls::redirected;
use super::video::{self, Pictures};
use crate::{LiveFeed, container};

const OPTIONS: [(&str, &str); 3] = [
    // Some other formats, such as DASH, open addresses by themselves. The sound formats are for playlists.
    (
        "format_whitelist",
        "mpegts,mpeg,mpegvideo,flv,live_flv,matroska,mov,avi,asf,ogg,nut,ivf,h264,hevc,m4v,yuv4mpegpipe,hls,mpjpeg,\
         mjpeg,jpeg_pipe,png_pipe,webp_pipe,bmp_pipe,image2,gif,aac,ac3,mp3,webvtt",
    ),
    // These would have the playlist reader take our input for its own.
    ("http_persistent", "0"),
    ("http_multiple", "0"),
];

pub async fn relay(camera: &Arc<NetworkCamera>, reply: Response, feed: &mut LiveFeed) -> Ended {
    let patience = camera.patience;
    let camera = camera.clone();
    let runtime = Handle::current();
    video::relay(patience, feed, move |pictures| decode(reply, Fetcher { camera, runtime, pictures })).await
}

fn decode(reply: Response, fetcher: Fetcher) {
    let base = reply.url().clone();
    let Ok(name) = CString::new(base.as_str()) else { return };
    let Some(body) = fetcher.reader(reply) else { return };
    let pictures = fetcher.pictures.clone();
    let stop = interrupt::new(Box::new(move || pictures.is_closed()));
    let parts = Parts { fetcher, base, open: RefCell::default() };
    // SAFETY: `video::decode` uses the input on this thread and drops it, while `stop` and `parts` are still here.
    let input = unsafe {
        container::open_with(body, &name, video::options(&OPTIONS), |context| {
            context.interrupt_callback = stop.interrupt;
            context.opaque = ptr::from_ref(&parts).cast_mut().cast();
            context.io_open = Some(open_part);
            context.io_close2 = Some(close_part);
        })
    };
    video::decode(input, &parts.fetcher.pictures);
}

/// Makes requests from the decoding thread.
#[derive(Clone)]
struct Fetcher {
    camera: Arc<NetworkCamera>,
    runtime: Handle,
    pictures: Pictures,
}

impl Fetcher {
    /// `None` once nobody wants the pictures.
    fn wait_for<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> Option<T> {
        let (sender, done) = oneshot::channel();
        let pictures = self.pictures.clone();
        self.runtime.spawn(async move {
            tokio::select! {
                result = work => drop(sender.send(result)),
                () = pictures.closed() => {}
            }
        });
        done.blocking_recv().ok()
    }

    fn get(&self, url: Url, first_byte: u64) -> Option<Response> {
        let camera = self.camera.clone();
        match self.wait_for(async move { get(&camera, url, first_byte).await })? {
            Ok(reply) => return Some(reply),
            // A playlist goes on without one of its parts.
            Err(Ended::Status(_) | Ended::NoVideo | Ended::Unreachable) => {}
            Err(ended) => drop(self.pictures.blocking_send(Err(ended))),
        }
        None
    }

    fn reader(&self, reply: Response) -> Option<StreamIo> {
        let length = reply.content_length().filter(|_| header_values(&reply, ACCEPT_RANGES) == ["bytes"]);
        let body = ReplyBody {
            fetcher: self.clone(),
            url: reply.url().clone(),
            reply: Some(reply),
            received: VecDeque::new(),
            position: 0,
            wanted: 0,
            length: length.unwrap_or_default(),
        };
        if length.is_some() { StreamIo::from_read_seek(body) } else { StreamIo::from_read(body) }.ok()
    }
}

/// A reply's body. It seeks by asking again, as an MP4 with its index at the end needs.
struct ReplyBody {
    fetcher: Fetcher,
    url: Url,
    /// `None` after a failure.
    reply: Option<Response>,
    received: VecDeque<u8>,
    /// Of the first byte in `received`.
    position: u64,
    wanted: u64,
    length: u64,
}

impl Read for ReplyBody {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.wanted != self.position {
            if self.wanted >= self.length {
                return Ok(0);
            }
            let reply = self.fetcher.get(self.url.clone(), self.wanted);
            self.reply = reply.filter(|reply| self.wanted == 0 || reply.status() == StatusCode::PARTIAL_CONTENT);
            self.received.clear();
            self.position = self.wanted;
        }
        while self.received.is_empty() {
            let mut reply = self.reply.take().ok_or(ErrorKind::NotConnected)?;
            let next = self.fetcher.wait_for(async move { Some((reply.chunk().await.ok()?, reply)) });
            let (chunk, reply) = next.flatten().ok_or(ErrorKind::ConnectionAborted)?;
            self.reply = Some(reply);
            let Some(chunk) = chunk else { return Ok(0) };
            self.received.extend(&chunk[..]);
        }
        let count = self.received.read(buffer)?;
        self.position += count as u64;
        self.wanted = self.position;
        Ok(count)
    }
}

impl Seek for ReplyBody {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let wanted = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.wanted.checked_add_signed(step),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
        };
        self.wanted = wanted.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.wanted)
    }
}

/// The parts of a playlist that libav is reading.
struct Parts {
    fetcher: Fetcher,
    base: Url,
    open: RefCell<Vec<StreamIo>>,
}

impl Parts {
    fn open(&self, address: &CStr) -> Option<*mut ffi::AVIOContext> {
        let url = redirected(&self.base, address.to_str().ok()).ok()?;
        let mut part = self.fetcher.reader(self.fetcher.get(url, 0)?)?;
        let pointer = part.as_mut_ptr();
        self.open.borrow_mut().push(part);
        Some(pointer)
    }
}

unsafe extern "C" fn open_part(
    context: *mut ffi::AVFormatContext,
    opened: *mut *mut ffi::AVIOContext,
    address: *const c_char,
    _flags: c_int,
    _options: *mut *mut ffi::AVDictionary,
) -> c_int {
    // SAFETY: libav passes a C string, a place for the result, and a context whose `opaque` is the one that `decode` set.
    unsafe {
        let parts = &*(*context).opaque.cast::<Parts>();
        let Some(part) = parts.open(CStr::from_ptr(address)) else { return ffi::AVERROR(libc::EIO) };
        *opened = part;
    }
    0
}

unsafe extern "C" fn close_part(context: *mut ffi::AVFormatContext, closed: *mut ffi::AVIOContext) -> c_int {
    // SAFETY: as in `open_part`.
    let parts = unsafe { &*(*context).opaque.cast::<Parts>() };
    parts.open.borrow_mut().retain_mut(|part| part.as_mut_ptr() != closed);
    0
}
