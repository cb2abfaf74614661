"""Train the default tagger on FrameNet 1.7, and save it in the package."""

from srlextras.full.shipped import FILE
from srlextras.full.tagger import FullTagger
from srllib.io.frames.framenet import FrameNet

if __name__ == "__main__":
    FullTagger().fit(FrameNet().split("fulltext")).compacted().save(FILE)
    print(f"Saved {FILE} ({FILE.stat().st_size / 1e6:.1f} MB)")
