"""`srllib tag`."""

from argparse import Namespace

from srlbook.commands.options import given, refuse
from srlextras.reading.texts import Texts
from srlextras.texts.outputs import tag_into_files
from srlextras.texts.taggers import parser_only, resolved
from srllib.core.outputs import outputs_together
from srllib.io.table_writers import table_format


def tag(options: Namespace) -> None:
    reading = given(options, "text_column", "split", "tokenized", "encoding", "skip_bad")
    texts = Texts([options.input], **reading)
    out = options.out or (None if options.senseval or options.events else "-")
    if not options.events:
        refuse(options, ["no_text", "no_frames"], "without --events")
    if options.no_frames:
        refuse(options, ["out", "senseval", "load", "threshold", "encoder"], "with --no-frames")
    for table in filter(None, [out, options.events]):
        table_format(table)
    outputs = [out, options.senseval, options.events]
    with outputs_together(outputs, [*texts.files, options.load]):
        tagger = parser_only() if options.no_frames else resolved(options.load, options.jobs)
        settings = given(options, "threshold", "pipeline", "encoder", "jobs", "scheduler")
        refuse(options, [name for name in settings if not hasattr(tagger, name)], "with this model")
        tagger = tagger.with_settings(**settings)
        has_text, has_frames = not options.no_text, not options.no_frames
        tag_into_files(tagger, texts, out, options.senseval, options.events, has_text, has_frames)
