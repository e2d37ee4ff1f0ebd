//! Tells at the start of a large build how much disk it needs.

use std::path::Path;

use bytesize::ByteSize;

use super::BuildOptions;
use crate::Progress;

/// A build that needs less says nothing, unless the disk is too full even for that.
const LARGE: u64 = 1_000_000_000;

/// `index` is the expected size of the index that is to be written in `folder`.
pub(super) fn announce(index: u64, folder: &Path, options: &BuildOptions, progress: &dyn Progress) {
    let free = rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    if let Some(message) = message(index, free, options) {
        progress.note(&message);
    }
}

fn message(index: u64, free: Option<u64>, options: &BuildOptions) -> Option<String> {
    // Spills come to half of the index at most, and --min-frequency stores the graphs twice.
    let spills = (index / 2).saturating_sub(options.memory.bytes() as u64 / 8);
    let needed = index + spills + if options.min_frequency > 0 { index } else { 0 };
    let size = |bytes| ByteSize(bytes).display().si();
    let need =
        format!("this build needs roughly {} of disk, for an index of about {}", size(needed), size(index));
    match free {
        Some(free) if free < needed => {
            Some(format!("{need}, but only {} is free. Make room, or give -o a larger disk", size(free)))
        }
        _ => (needed >= LARGE).then_some(need),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_build_or_a_full_disk_is_announced() {
        let message = |index, free| message(index, Some(free), &BuildOptions::default());
        assert_eq!(message(LARGE / 2, LARGE), None);
        assert!(message(LARGE / 2, LARGE / 4).unwrap().contains("only 250.0 MB is free"));
        assert_eq!(
            message(5 * LARGE, 100 * LARGE).unwrap(),
            "this build needs roughly 7.0 GB of disk, for an index of about 5.0 GB"
        );
    }
}
