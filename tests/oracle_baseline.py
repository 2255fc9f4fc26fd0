"""The baseline and the shortlist by brute force, basket by basket. Imports nothing of sqlmine."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from scipy import stats

from tests import oracle


@dataclass
class Shop:
    """One segment. `baskets` hold any categories too; `products` maps each to its products."""

    baskets: list
    within: list | None = None  # Per basket.
    customers: list | None = None  # Per basket. None is a customer of its own.
    products: dict = field(default_factory=dict)
    for_substitutes: bool = False

    @cached_property
    def _goods(self):
        return [set(basket) - set(self.products) for basket in self.baskets]

    @cached_property
    def by_width(self):
        n, widths = len(self.baskets), [len(goods) for goods in self._goods]
        if self.for_substitutes:
            sizes = Counter(filter(None, widths))
            return sum(min(sizes[w], sizes[w - 1]) for w in sizes) >= min(20, sizes.total() / 10)
        shares = [Fraction(c, n) for c in Counter(i for b in self._goods for i in b).values()]
        variance = Fraction(sum(w * w for w in widths), n) - Fraction(sum(widths), n) ** 2
        return variance > sum(p * (1 - p) for p in shares)

    @property
    def is_one_stratum(self):
        return not self.by_width and len(set(self.within or ())) < 2

    def strata(self, left, given):
        own = set().union(*(self.products.get(item, {item}) for item in left))
        strata = defaultdict(list)
        for number, basket in enumerate(self.baskets):
            if all(item in basket for item in given):
                width = len(self._goods[number] - own) if self.by_width else 0
                strata[width, self.within and self.within[number]].append(number)
        return strata.values()

    def test(self, left, right, given=(), lower=False):
        """The baseline count, and the z scores by baskets and by customers."""
        count, mean, variance, excess = 0, Fraction(0), Fraction(0), Counter()
        for numbers in self.strata(left, given):
            xs = {i for i in numbers if all(item in self.baskets[i] for item in left)}
            ys = {i for i in numbers if all(item in self.baskets[i] for item in right)}
            n, x, y = len(numbers), len(xs), len(ys)
            count, mean = count + len(xs & ys), mean + Fraction(x * y, n)
            variance += Fraction(x * (n - x) * y * (n - y), n * n * max(n - 1, 1))
            for i in xs if self.customers else ():
                customer = ("alone", i) if self.customers[i] is None else self.customers[i]
                excess[customer] += (i in ys) - Fraction(y, n)
        beyond, z = (mean - count if lower else count - mean), -40
        if variance:
            z = poisson_z(variance + beyond - Fraction(1, 2), variance)
            z = max(z, -poisson_z(count + Fraction(1, 2), mean)) if lower else z
        squares = sum(each * each for each in excess.values())
        by_customers = beyond / math.sqrt(squares) if squares else -40
        return mean, z, by_customers if self.customers else math.inf

    def columns(self, left, right, rule, lower=False):
        """A rule's three columns, given its others."""
        mean, z, by_customers = self.test(left, right, lower=lower)
        z = min(z, self.test(right, left, lower=True)[1]) if lower else z
        by_baskets = rule["p_value"] if self.is_one_stratum else stats.norm.sf(z)
        return {
            "baseline_count": mean,
            "adjusted_lift": oracle.divide(rule["f11"], mean),
            "baseline_p_value": max(float(by_baskets), stats.norm.sf(by_customers)),
        }

    def rules(self, min_count, significance=None, **options):
        found = oracle.rules(self.baskets, min_count, **options)
        found = {sides: rule | self.columns(*sides, rule) for sides, rule in found.items()}
        if significance is None:
            return found
        limits = [options.get(limit) for limit in ("max_size", "max_consequent")]
        return oracle.significant(found, self.baskets, min_count, significance, *limits)

    def shortlist(self, min_count, named=(), **options):
        passing = self.rules(min_count, Fraction(1, 20), **options)
        passing = {sides: rule for sides, rule in passing.items() if len(sides[1]) == 1}
        if named:
            passing = {sides: rule for sides, rule in passing.items() if sides[1][0] in named}
        tests = sum(len(left) for left, _ in passing if len(left) > 1)

        def adds(item, left, right):
            z = min(self.test(left, right, given=set(left) - {item})[1:])
            return z > 3 and stats.norm.sf(z) <= 0.05 / tests

        def evidence(itemset):
            count, mean = (passing[best[itemset]][c] for c in ("count", "baseline_count"))
            return count * math.log(count / mean) - float(count - mean)

        best = {}
        for left, right in sorted(passing, key=lambda s: (passing[s]["confidence"], s[1])):
            if len(left) == 1 or all(adds(item, left, right) for item in left):
                best[tuple(sorted(left + right))] = (left, right)
        shown, chosen = Counter(), []
        for itemset in sorted(best, key=lambda itemset: (-evidence(itemset), itemset)):
            if all(shown[item] < 3 or item in named for item in itemset):
                shown.update(itemset)
                chosen.append(best[itemset])
        return chosen[:100]


def poisson_z(count, mean):
    count, mean = max(float(count), 0), float(mean)
    deviance = 2 * ((count * math.log(count / mean) if count else 0) - count + mean)
    return math.copysign(math.sqrt(max(deviance, 0)), count - mean)
