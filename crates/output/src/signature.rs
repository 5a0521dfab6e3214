//! The signature at the end of our pictures and videos: our name, and the CRC-32 of all that comes before it.
//!
//! Editors copy a plain comment into what they save. The checksum makes their file no longer ours.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

const WORDS: &str = "Made by tablesight, ";
const SIGNATURE_BYTES: u32 = WORDS.len() as u32 + 8;
const PNG_END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";
/// The element that holds a whole Matroska video, and the sign that its length follows in seven bytes.
const MATROSKA_SEGMENT: &[u8] = b"\x18\x53\x80\x67\x01";
/// The most that follows a signature, which is in a PNG: its chunk's own checksum, and the ending.
const MOST_AFTER: usize = 4 + PNG_END.len();

/// Each has a kind of element that readers pass over, in which the signature goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Png,
    Jpeg,
    Webp,
    Bmp,
    Tiff,
    Mp4,
    Matroska,
    Avi,
}

impl Container {
    /// What goes before the signature.
    fn element_header(self) -> Vec<u8> {
        match self {
            Self::Png => [&(8 + SIGNATURE_BYTES).to_be_bytes()[..], b"tEXtComment\0"].concat(),
            Self::Jpeg => vec![0xFF, 0xFE, 0, 2 + SIGNATURE_BYTES as u8],
            Self::Webp | Self::Avi => [*b"JUNK", SIGNATURE_BYTES.to_le_bytes()].concat(),
            Self::Bmp | Self::Tiff => Vec::new(),
            Self::Mp4 => [(8 + SIGNATURE_BYTES).to_be_bytes(), *b"free"].concat(),
            Self::Matroska => vec![0xEC, 0x80 | SIGNATURE_BYTES as u8],
        }
    }

    /// What must stay last in the file.
    fn ending(self) -> &'static [u8] {
        match self {
            Self::Png => PNG_END,
            Self::Jpeg => b"\xFF\xD9",
            _ => b"",
        }
    }
}

/// Signs a file that is otherwise finished.
pub(super) fn add(mut file: &File, container: Container) -> io::Result<()> {
    let header = container.element_header();
    let offset = file.seek(SeekFrom::End(-(container.ending().len() as i64)))? + header.len() as u64;
    file.write_all(&header)?;
    set_length(file, container, offset + u64::from(SIGNATURE_BYTES))?;
    let signature = signature_at(file, offset)?;
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(signature.as_bytes())?;
    if container == Container::Png {
        file.write_all(&crc32fast::hash(&[&header[4..], signature.as_bytes()].concat()).to_be_bytes())?;
    }
    file.write_all(container.ending())
}

/// Some files give their own length, which has to take in the signature.
fn set_length(mut file: &File, container: Container, length: u64) -> io::Result<()> {
    let four_bytes = |length: u64| u32::try_from(length).map(u32::to_le_bytes).map_err(io::Error::other);
    let (offset, field) = match container {
        Container::Webp => (4, four_bytes(length - 8)?.to_vec()),
        Container::Bmp => (2, four_bytes(length)?.to_vec()),
        Container::Matroska => {
            let mut start = [0; 64];
            file.rewind()?;
            file.read_exact(&mut start)?;
            let segment = memchr::memmem::find(&start, MATROSKA_SEGMENT).ok_or(io::ErrorKind::InvalidData)?;
            let offset = (segment + MATROSKA_SEGMENT.len()) as u64;
            (offset, (length - offset - 7).to_be_bytes()[1..].to_vec())
        }
        _ => return Ok(()),
    };
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(&field)
}

pub(super) fn is_signed(mut file: &File) -> io::Result<bool> {
    let mut tail = [0; SIGNATURE_BYTES as usize + MOST_AFTER];
    let tail_offset = file.seek(SeekFrom::End(-(tail.len() as i64)))?;
    file.read_exact(&mut tail)?;
    let Some(index) = memchr::memmem::rfind(&tail, WORDS.as_bytes()) else { return Ok(false) };
    Ok(tail[index..].starts_with(signature_at(file, tail_offset + index as u64)?.as_bytes()))
}

/// The signature that belongs at this place in the file.
fn signature_at(mut file: &File, offset: u64) -> io::Result<String> {
    file.rewind()?;
    let mut before = BufReader::with_capacity(1 << 16, file.take(offset));
    let mut checksum = crc32fast::Hasher::new();
    while !before.fill_buf()?.is_empty() {
        checksum.update(before.buffer());
        before.consume(before.buffer().len());
    }
    Ok(format!("{WORDS}{:08x}", checksum.finalize()))
}
