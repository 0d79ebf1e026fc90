// Stands in for libFuzzer under any compiler: `worldbit_fuzz --TARGET RUNS` tries the target's seeds, and then as many
// mutations of them. They are the same in every run, so that a failure comes back under a debugger.
#include "fuzz.hpp"

#include <cstdio>
#include <cstdlib>
#include <random>

namespace fuzz::seeded {

class Mutator {
  public:
    explicit Mutator(const Seeds &seeds) : seeds_(seeds) {}

    Bytes next() {
        Bytes bytes = any_seed();
        for (size_t edits = 1 + below(3); edits > 0 && !bytes.empty(); edits--) edit(bytes);
        return bytes;
    }

  private:
    size_t below(size_t limit) {
        return random_() % limit;
    }
    const Bytes &any_seed() {
        return seeds_[below(seeds_.size())];
    }

    void edit(Bytes &bytes) {
        const size_t at = below(bytes.size()), length = 1 + below(16);
        switch (below(8)) {
        case 0:
            bytes.erase(at, length);
            break;
        case 1: {
            const Bytes &other = any_seed();
            bytes.insert(at, other, below(other.size() + 1), length);
            break;
        }
        case 2:
            bytes[at] = "\x00\x01\x7F\x80\xFF-9e"[below(8)];
            break;
        case 3:
        case 4:
            bytes[at] = static_cast<char>(bytes[at] + (below(2) ? 1 : -1));
            break;
        default:
            bytes[at] = static_cast<char>(random_());
        }
    }

    const Seeds &seeds_;
    std::mt19937 random_;
};

void run(const Target &target, const Bytes &bytes) {
    Input input(bytes);
    target.run(input);
}

} // namespace fuzz::seeded

int main(int count, char **words) {
    using namespace fuzz;
    require(count == 3, "the arguments are --TARGET and a number of runs");
    const Target &target = target_for(words[1]);
    const Seeds seeds = target.seeds();
    const unsigned long runs = std::strtoul(words[2], nullptr, 10);
    require(!seeds.empty() && runs > 0, "there is something to run");

    for (const Bytes &seed : seeds) seeded::run(target, seed);
    seeded::Mutator mutator(seeds);
    for (unsigned long i = 0; i < runs; i++) seeded::run(target, mutator.next());
    std::printf("%s: %zu seeds and %lu mutations\n", target.name, seeds.size(), runs);
}
