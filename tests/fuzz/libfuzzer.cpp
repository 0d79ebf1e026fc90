// The entry points for libFuzzer: `worldbit_fuzz --TARGET [libFuzzer's options] CORPUS_FOLDER` or `... FILE`.
#include "fuzz.hpp"

#include <filesystem>
#include <fstream>

namespace fuzz::guided {
const Target *chosen;
}

extern "C" int LLVMFuzzerInitialize(const int *count, char ***words) {
    using namespace fuzz;
    require(*count > 2, "the arguments are --TARGET, any options, and a corpus folder or a file");
    guided::chosen = &target_for((*words)[1]);
    const std::filesystem::path corpus = (*words)[*count - 1];
    if (!std::filesystem::is_directory(corpus)) return 0;
    int number = 0;
    for (const Bytes &seed : guided::chosen->seeds())
        std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
    return 0;
}

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed) {
    if (!fuzz::guided::chosen->edit || seed % 4 == 0) return LLVMFuzzerMutate(data, size, most);
    fuzz::Bytes bytes(data, size);
    fuzz::guided::chosen->edit(bytes, seed);
    return bytes.copy(data, most);
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    fuzz::Input input({data, size});
    fuzz::guided::chosen->run(input);
    return 0;
}
