import pytest

from srlextras.full.encoder import FILES, Encoder, encode_batch, encoder_files
from srllib import FullTagger, SrllibError


@pytest.mark.parametrize("cut", FILES)
def test_a_cut_file_of_the_encoder_is_named(cut, write, tmp_path):
    for name, file in zip(FILES, encoder_files(FullTagger().encoder), strict=True):
        write(file.read_bytes()[: 9000 if name == cut else None], name)
    with pytest.raises(SrllibError, match=f"{cut}: .* cut or damaged"):
        encode_batch(['["Go"]'], Encoder(str(tmp_path)))
