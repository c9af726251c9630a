"""Lines in many styles: those that hold, those that slip, and those that cannot be read."""

import pytest

from genfunc.api.check import check
from genfunc.errors import InputError

# Each has one number between « and », which the test also makes wrong.
RIGHT = r"""
C(18, 4) = «3060»
C( 14+(5-1), (5-1) ) = «3,060»
C(120,100) = C(120,«20»)
C(1,000,2) = «499,500»
C(1,000, 2) = «499500»
C(5;2) = «10»
choose(27, 2) = «351»
math.comb(52, 5) == «2598960»
binom(6,3) = «20»
Binomial[6, 3] = «20»
COMBIN(6,3) = «20»
nCr(6, 3) = «20»
52C5 = «2,598,960»
52 C 5 = «2,598,960»
13C1 x 4C2 = «78»
13C1*4C2*12C3*4^3 = «1,098,240»
4C2x4C2 = «36»
5P2 = «20»
1,000C2 = «499,500»
(14+4)C4 = «3060»
(14+5-1)C(5-1) = «3060»
5 choose 2 * 4 choose 2 = «60»
5-choose-2 = «10»
20 * 575 = «11,500» from 5 kinds
1 - 0.6 = «40»% of the time
10/60 = «1»/6 of your deck
"5 choose 2" = «10»
*C*(5, 2) = «10»
5 *4* 3 = «60»
So we get 5 — 3 = «2»
5108/2598960 = 1 in «509»
3*4 = «12» 🎉
>>> 1 - 56/60¶«0.06666666666666665»
⁵²C₅ = «2598960»
₆C₃ = «20»
52 choose 5 = «2,598,960»
(52 choose 5) = «2,598,960»
(14+4 choose 4) = «3060»
(4 choose 2)(4 choose 1) = «24»
4 × 13 choose 2 = «312»
C(5,2) C(4,1) = «40»
C(5,2)C(4,1) = «40»
2 C(5,2) = «20»
C(13,2) 4^2 = «1248»
2(3+4) = «14»
[3 + 4] × 2 = «14»
6!/3! = «120»
5!=«120»
6! / 5!1! = «6»
18!/16!2! = «153»
18!/(16! 2!) = «153»
5!! = «15»
factorial(5) = «120»
5 factorial = «120»
6*5*4 / 3*2*1 = «20»
6*5*4 / 3*2*1 = «80»
6*5 / 2*1 * 4*3 / 2*1 = «90»
1/2 / 1/4 = «2»
60x59/2 = «1770»
60 x 59 X 2 = «7080»
6·5·4 = «120»
6 ⋅ 5 = «30»
120 ÷ 6 = «20»
7 // 2 = «3»
20 – 7 − 8 ‒ 1 = «4»
20 — 7 = «13»
20–7 = «13»
3 - 10 = -«7»
-3 + 5 = «2»
So we get -3 + 5 = «2» in all.
2^10 = «1024»
2**10 = «1024»
2 ** 10 = «1024»
2^3^2 = «512»
2¹⁰ = «1,024»
(1+2)² = «9»
(1+2)**2 = «9»
2⁻¹ × 6 = «3»
2<sup>10</sup> = «1024»
3 &times; 4 = «12»
3 squared = «9»
3 times 4 plus 2 = «14»
12 divided by 4 = «3»
25% of 80 = «20»
1/4 of 80 = «20»
sqrt(16) = «4»
√16 = «4»
⌊7/2⌋ = «3»
½ × 10 = «5»
1 1/2 × 4 = «6»
P(59, 2) = «1711»
P(59, 2) = «3422»
C(52,5) = «2 598 960»
C(52,5) = «2_598_960»
C(52,5) = «2'598'960»
C(52,5) = «2.598.960»
1 000 + 2 500 = «3 500»
1.000 + 2.500 = «3.500»
28/145 = «0.1931»
28/145 = «.193»
28/145 = «0,193»
28/145 ≈ «19.3»%
28/145 = «19,3» %
28/145 = «19» percent
28/145 × 100 = «19.3»%
28/145 × 100% = «19.3»%
28/145 = ~«0.19»
28/145 ~= «0.19»
28/145 ~ «0.19»
28/145 = about «19»%
28/145 (≈ «19.3»%)
«0.1931» = 28/145
2/3 = «0.666»...
2/3 = «0.666»…
1 - 351/435 = 1 - «0.8069»
0.1 + 0.2 = «0.3»
0.807 × 0.786 = «0.634»
4/52 = 1 in «13»
4/663 ≈ 1 in «166»
C(59,6) = «45» million
C(59,6) ≈ «45.1»M
C(60,7) ≈ «386,000,000»
C(60,7) = «3.86»e8
C(60,7) = «3.86»E+08
C(60,7) ≈ «3.9» × 10^8
C(60,7) = «3.9» x 10⁸
C(60,7) = «4» × 10^8
3060 - 2750   all but pairs¶= «310»
6*5*4 = «120»!
That makes 816 * 7,775,079 = «6,344,464,464»!
6*5 = «30».
6*5 = «30», which is 5 more than 25.
6*5 = «30» (5 more than before)
6*5 = «30» (15%)
6*5 = «30»[1]
6*5 = «30»[^note]
6*5 = «30» — a big number
6*5 = «30»—5 more than before
We play a 6*5 = «30»-card deck.
2*10=«20» of these
Fighters: 7+5=«12» extra Commons, leaving 2 empty slots.
Fighters — 7+5 = «12»
(so 3+4 = «7»)
1. 3+4 = «7»
2) 3+4 = «7»
(3) 3+4 = «7»
(a) 3+4 = «7»
a) 3+4 = «7»
- 3+4 = «7»
* 3*4 = «12»
+ 3+4 = «7»
• 3+4 = «7»
- [x] 3+4 = «7»
> 3+4 = «7»
### 3+4 = «7»
## 2. 3+4 = «7»
Step 1: 3+4 = «7»
Step 9 - 3+4 = «7»
Step 2 C(5,2) = «10»
Step 1 100+200 = «300»
In 2014 3+4 = «7»
In 2014, 3+4 = «7» in 2015 too
In 2014 C(5,2) = «10»
Since 2014 (3+4)*2 = «14»
so «575» = 3060 − 2750 + 265
«575» = 3060 − 2750 + 265
**Total:** 3*4 = **«12»**
**3*4** = **«12»**
*3 + 4 = «7»*
**3 * 4 = «12»**
_3 + 4 = «7»_
3\*4 = «12»
`3*4 = «12»`
`3*4` = «12»
3*4 = ~~15~~ «12»
3*4 = <b>«12»</b>
3*4 = «12» ✓
3*4 = «12»  # pairs
3*4 = «12» // pairs
3*4 = «12» -> next
0 <= 3*4 = «12» < 13
3 < 4 => 3*4 = «12»
See [this](https://example.org/?a=1&b=2): 3*4 = «12»
| Orcs | 20 × 575 = «11,500» | 2 |
| 3 | 20 × 575 | = | «11,500» |
| C(5,2) | = «10» |
Orcs | 20 × 575 = «11,500» | 2
<td>3</td><td>3*4 = «12»</td>
$5 + $3 = $«8»
6 cards + 4 cards = «10» cards
«10» = 6 cards + 4 cards
20 champion sets × 575 common sets = «11,500» decks
20 (champions) × 575 (commons) = «11,500»
3+4 (both kinds) = «7»
$\binom{18}{4} = «3060»$
$\binom{18}{4}$ = «3060»
$ \binom{18}{4} = «3060» $
$$\dbinom{18}{4} = «3{,}060»$$
\( {18 \choose 4} = «3\,060» \)
\[ {14 + 4 \choose 4} = «3,\!060» \]
$\frac{6 \cdot 5 \cdot 4}{3!} = «20»$
$\frac12 \times 6 = «3»$
${12 \over 1 + 2} = «4»$
$2 \binom{5}{2} \binom{4}{1} = «80»$
$\left( 1 + 2 \right)^{2} = «9»$
$\bigl[1 + 2\bigr] \cdot 3 = \mathbf{«9»}$
$3 \cdot 4 = \boxed{«12»}$
$\frac{28}{145} \approx «19.3»\%$
$\binom{60}{7} \approx «3.86» \times 10^{8}$
$\binom{59}{6} \approx «45» \text{ million}$
$3 \cdot 4 = «12» \text{ decks}$
$3 \cdot 4 = «12» \tag{2}$
$3 \cdot 4 = «12» \quad (2)$
${}^{5}C_{2} = «10»$
${}_5\mathrm{C}_2 = «10»$
$C_5^2 = «10»$
$\begin{pmatrix} 5 \\ 2 \end{pmatrix} = «10»$
$\underbrace{3 + 1}_{\text{heroes}} \times 2 = «8»$
$\left\lfloor \frac{7}{2} \right\rfloor = «3»$
$6!\,/\,(3!\,3!) = «20»$
we choose C(5,2) = «10» of them
on average 10/2 = «5»
Cave Goblins - 20 × 463 = «9,260»
C(5,2) = «10» - as expected
## 1.1 C(5,2) = «10»
c(5,2) = «10»
100% - 19.3% = «80.7»%
6 lands + 4 spells = «10» cards
4 copies × 15 = «60» cards
$\left(\!\binom{5}{14}\!\right) = «3060»$
We have 3060¶- 2750 + 265 = «575» decks.
3060 - 2750 + 265 =¶«575». That is all.
C(18,¶4) - 5 = «3055»
C(4,2)¶C(48,3) = «103,776»
choose(100,50)¶## [1] «100891344545563076171808112640»
3060 - 2750¶= «310»
3060 - 2750¶¶    = «310»
3060 - 2750 =¶«310»
3060 -¶2750 = «310»
3060¶- 2750¶+ 265¶= «575»
3060 - 2750¶  + 265 = «575»
816¶× 2 = «1632»
C(18,¶4) = «3060»
3060 - 2750   (all but the pairs)¶= «310»
3060 - 2750   # singles¶= «310»
> 3060 - 2750¶> = «310»
- 3060 - 2750¶  = «310»
Decks in 2014¶- 3+4 = «7»
Part 2¶3+4 = «7»
Title¶=====¶3+4 = «7»¶---
```¶3+4 = «7»¶```
1 - choose(27, 2)/choose(30, 2)¶¶## [1] «0.1931»
```r¶choose(52, 5)  # hands¶```¶¶```¶## [1] «2598960»¶```
> choose(60, 30)¶[1] «1.182646»e+17
choose(5, 2)¶#> [1] «10»
>>> comb(5, 2)¶«10»
$$¶\binom{5}{2}¶\binom{4}{1}¶= «40»¶$$
\begin{align*}¶3060 &- 2750 \\¶&+ 265 = «575»¶\end{align*}
\begin{align}¶\binom{5}{2} &= «10» && \text{pairs} \label{eq:1}¶\end{align}
\begin{eqnarray}¶3 + 4 & = & «7»¶\end{eqnarray}
```math¶\binom{5}{2} = «10»¶```
1 + 2 + ... + 10 = «55»
1+2+3+...+100 = «5050»
1*2*3...*10 = «3628800»
10 × 9 × … × 1 = «3628800»
1 + 2 + 4 + … + 64 = «127»
2 + 4 + … + 64 = «1056»
2 + 4 + … + 64 = «126»
2 + … + 8 + 10 = «30»
1^2 + 2^2 + … + 10^2 = «385»
C(3,3) + C(4,3) + … + C(9,3) = «210»
40 × 39 × … × 36 / 5! = «658,008»
$\frac{48}{52} \cdot \frac{47}{51} \cdots \frac{44}{48} \approx «65.9»\%$
$1 + \dots + 4 = «10»$
$\sum_{k=0}^{3} \binom{3}{2} = «12»$
$\sum\limits_{k=1}^4 k^2 = «30»$
$\sum^{4}_{k=1} 2k = «20»$
$\sum_{0 \le k \le 3} \binom{3}{k} = «8»$
$\sum_{i=1}^{3} \sum_{j=1}^{i} ij = «25»$
$\sum_{k=0}^{2} (-1)^k \, \binom{5}{k} \, \binom{16-5k}{4} = «320»$
$\prod_{i=0}^{4} (40 - i) = «78960960»$
$\prod_{i=1}^{3} (i + 1) / 4 = «6»$
Σ_{k=0}^{2} (-1)^k C(5,k) C(16-5k,4) = «320»
Σ(k=0..2) C(5, k) = «16»
∑(k=1 to 4) k = «10»
Σₖ₌₀² C(5, k) = «16»
sum_(k=0)^2 C(5, k) = «16»
[x^5](1+x+x^2)^4 = «16»
[x⁵] (1 + x + x²)⁴ = «16»
[x^14](1+x+...+x^6)(1+x+...+x^4)^2(1+x+...+x^5)^2 = «575»
[x^3] 2x(1 + x)^4 = «12»
[x^10] (1 + x + x^2 + …)^3 = «66»
$[x^{100}] \frac{1}{(1-x)(1-x^5)(1-x^{10})} = «121»$
$\left[x^2y\right] (1 + x + xy)^3 = «6»$
$[x^4] \prod_{k=1}^{4} \frac{1}{1-x^k} = «5»$
$[t^3] \left(\sum_{n \ge 0} t^n\right)^2 = «4»$
[x^3] 1/(2 - x) = 1/«16»
the coefficient of x^5 in (1+x+x^2)^4 is «16»
(1+x)^2 = 1+«2»x+x^2
$(a+b)^3 = a^3 + «3»a^2b + 3ab^2 + b^3$
1 + «3»x + 3x² + x³ = (1 + x)³
(1-x^3)/(1-x) = «1» + x + x^2
1/(1-x-x^2) = 1 + x + 2x^2 + «3»x^3 + 5x^4 + ...
$(1+x)^{10} = 1 + 10x + «45»x^2 + O(x^3)$
$\binom{9}{2,3,4} = «1260»$
${9 \choose 2,3,4} = «1260»$
C(9; 2, 3, 4) = «1260»
MULTINOMIAL(2,3,4) = «1260»
$\left(\begin{matrix}11\\ 5\end{matrix}\right) = «462»$
$\left( \begin{array}{c} 11 \\ 5 \end{array} \right) = «462»$
$\text{COMBIN}(11, 5) = «462»$
PERMUT(5,2) * FACT(3) = «120»
COMBINA(5,14) = «3060»
SUM(1,2,3) * PRODUCT(2,5) = «60»
HYPGEOMDIST(1,5,3,40) = «30.1»%
HYPGEOM.DIST(1,7,4,100,FALSE) = «0.2317»
=1-HYPGEOM.DIST(0, 7, 4, 60, TRUE) = «39.95»%
BINOM.DIST(2;4;0,5;1) = «0,6875»
dhyper(1, 2, 28, 3)¶## [1] «0.1862»
phyper(1, 3, 37, 5) = «0.9636»
phyper(0, 4, 56, 7, lower.tail=FALSE) = «0.3995»
pbinom(1, 3, 1/2) = «0.5»
`(11!)/(5!xx6!) = «462»`
11 choose 5 is «462».
26 choose 10, or «5,311,735».
The total is C(11, 5) × 3, which is «1,386».
So $\binom{11}{5}$ equals $«462»$.
C(11, 5) gives us «462» hands.
C(11, 5) (which is «462»)
C(11, 5) comes out to «462».
4/52 is about «7.7»%.
C(60, 7) is roughly «386» million.
There are C(52, 5) hands, that is «2,598,960».
HYPGEOM.DIST(1,5,3,40,FALSE) returns «0.301»
sum(dhyper(1:4, 4, 56, 7)) = «0.3995»
prod(36:40) = «78960960»
dhyper(x=1, m=3, n=37, k=5) = «0.301»
dbinom(1, size=3, prob=0.5) = «0.375»
40·39···36 = «78960960»
40 x 39 x ... x 36 = «78960960»
(1+x)^3 = (1+x)(1+«2»x+x^2)
7 * 156 â€“ 6 Ã— 169 = «78»
50/3 * 9 = «150» m
72 * 5/18 = «20» m/s
140% of Rs. 1600 = Rs.«2240»
(x+1)^5 = x^5 + 5x^4 + «10»x^3 + 10x^2 + …
"""

SEVERAL = r"""
2+2 = 4, 3+3 = «6»
4/52 = 0.077, or «7.7»%
6 * 7 = 42, and 5! is «120».
40*39*...*36 = 78960960; 52*51*...*48/5! = «2598960»
2+2 = 4; 3+3 = «6»
$_{5}C_{2} = 10$, $_{5}C_{3} = «10»$
=COMBIN(52,5) = 2598960¶=COMBIN(4,2) = «6»
2 * 715 = 1430¶= «1430»
2+2 = «4» and 3+3 = 6
2+2 = 4 3+3 = «6»
2+2 = «4» 100+1 = 101
2+2 = 4    C(5,2) = «10»
2+2 = 4 C(5,2) = «10»
2+2 = «4». 3+3 = 6.
2+2 = 4 — 3+3 = «6»
a) 2+2 = «4» b) 3+3 = 6
(1) 2+2 = «4» (2) 3+3 = 6
$2+2 = 4$ $3+3 = «6»$
$2+2 = «4» \quad 3+3 = 6$
$2+2 = 4,\; 3+3 = «6»$
$2+2 = 4 \Rightarrow 3+3 = «6»$
- 2+2 = «4»¶- 3+3 = 6
* 2+2 = «4»¶* 3+3 = 6
2+2 = 4¶- 3+3 = «6»
2+2 = «4»¶3+3 = 6
1. 2+2 = «4»¶2. 3+3 = 6
2+2 = «4»¶(1+2)*2 = 6
2+2 = «4»¶-3 + 5 = 2
| 2+2 = 4 | 3+3 = «6» |
12/52 = «3»/13 ≈ 23%
1/3 ≈ 0.3 ≈ «33.3»%
323/783 = 0.4125 = «41.3»%
$$¶2+2 = «4»¶3+3 = 6¶$$
\begin{align*}¶2+2 &= «4» \\¶3+3 &= 6¶\end{align*}
\begin{align*}¶2+2 &= «4» \\¶-3+5 &= 2¶\end{align*}
\begin{align*}¶2+2 &= 4 & 3+3 &= «6»¶\end{align*}
\[¶\begin{aligned}¶\binom{5}{2} &= \frac{5 \cdot 4}{2} \\[2pt]¶&= «10».¶\end{aligned}¶\]
C(5,2) = 20/2   (cancel the rest)¶       = «10»
"""

UNREAD = r"""
x + 2 = 2
2 = 2 + x
2 = 2x
2 + 3 = 5 - n
2n = 2
n! = 1
n = 5
N₁ = 3
a_1 = 1
2d6 = 7
while n & 7 == 1:
3 × (4 + 5 = 27
$1/3 = 0.\overline{3}$
1/3 = 33 1/3%
2+2¶3+3¶## [1] 4¶## [1] 6
0x10 = 16
C(n, 2) = 10
C(N, K) = N! / (N-K)!K!
f(2) = 2
f(2, 3) = 7
P(3) = 0.2
P(2, 3) = 0.1186
P(X >= 1) = 0.4
Total - 5 = 5
Total + 3 = 3
Total - 7 - 8 = 5
1 + 2 + 5 + ... + 10 = 55
10 × 8 × … × 1 = 3840
$1 - 2 + 3 + \dots + 9 = 4$
$\sum_{k} \binom{3}{k} = 3$
$\log 100 = 2$
$2 \pi = 2$
log 100 = 2
log(100) = 2
17 mod 5 = 2
17 % 5 = 2
2^10 = 24 (mod 1000)
$2^{10} = 24 \pmod{1000}$
17/5 = 3 remainder 2
the square root of 16 = 4
twice 3 + 4 = 14
half of 6*5 = 30
the mean of 1, 2, 3 = 2
Any 2 of 10 = 45
8 = 2 to the 3rd
3:4 = 6:8
|-3| = 3
1 deck = 60 cards
2 decks + 5 cards = 125 cards
Deck 1 = 60
turn 4 = 55%
4 = 39.9%
1 = common
| 4 | ≈ 39.9% |
3-card hands = 34,220
6.5.4 = 120
2 + 2 =
= 4
2 + 2 = ?
1/0 = 1
2.5! = 3.32
(1 + 2 × 3 = 7x
19.3% + 17.2% = 36.6%
1.5 * 4 ≈ 6.2
2-4 lands = 77.5%
7-2 = 78%
20 + 10 = 50% of the deck
0.4 × 0.5 = 50% of that
1/221 = 220-1
1/221 = 220-to-1
So we get 5 — 3 + 4 = 7
dpois(1, 2)¶## [1] 0.1862
choose(5, 1:2)¶## [1] 5 10
choose(5, 1)¶## [1] 5 10
9^9^9 = 1
1000000000! = 1
1 = 1000000000!
C(10^18, 10^9) = 1
1e999999999 = 1
2^2^2^2^2^2^2 = 1
$\sum_{k=1}^{10^9} k = 1$
1 + 2 + … + 1000000000 = 1
$\sum_{k=0}^{\infty} 2^{-k} = 2$
[x^1000000000] (1+x+x^2)^1000000000 = 1
(1+x)^1000000000 = 1 + x + x^2 + x^3
3K = 12
2B + 3 = 21
log2 8 = 3
!4 = 9
12 commons + her 3 rares + 1 promo = 16 cards
16 = 12 commons + her 4 rares
(x+1)^2 = x^2 + 9
2(x + 3) = 5x + 6
x(x + 2) = 15
(x+3)(x+2) = (x+1)(x+6)
The last digit of 7^4 is 1.
Multiplying by 3! gives 120.
Adding 3 × 4 gives 20.
So 3/4 is 15 cards.
6 × 7 is 2 more than 40.
It is either 5! or 100.
C(11, 5): 463
C(11, 5) hands, 463 in all
C(11, 5) → 463
C(11, 5) (463)
463 is C(11, 5).
We need 3 × 4 cards, or 2 hands.
2 · 2 · … · 2 = 1024
Since 4/7 is equal to $24, we are done.
105% = 1050
It rose to - 6 + 3 = -3 degrees.
48 = 100% + 20%
1.05 × 1.05 = 10.25%
100 * 30/70 = 300/7 %
2/3 ≈ 65%
11/2 = 5.5 -(1)
The last digit of 9^3 = 9
1...5 = 15
88 * 13 = 4
45/30 = 90 minutes
.8 + . 84 + .82 = 2.46
323/…783 = 1
0900 - 0130 = 0730
2.50 - 2.24 = 26 cents
90 bulbs at $0.50 × 2 = $90
3 + 5/2 = 4
7500(26/25)2 = 8112
32 + 42 = 52
2 × 2 × 2 = 23
18/5 = 33/5
√64 × 81 = 72
4!3!×1!4!3!×1! = 4
(3/5 + 4/5): (2/5 + 1/5) = 7/5: 3/5
(1 - 1/2)(1 - 1/3) of income = 50
the unit digit in 3^4 = 1
2 out of 6 workers = 15
3/10% = 0.30%
bills of more than 1000 = 800 + 150
the field is 720⋅4=2880720⋅4=2880
400 (1 + 1/10) 2 = 484
400[1 + 1/10]2 = 484
[3.8] = 3
[2] * [5] = 17
30 × (1/5) = 6 ---- 40
48 × 34 = 36
2^2^4 = 216
3(4) = 81
13/4 + 1 = 4 (1/4) + 0
58/7 = 2 (remainder)
the remainder is 58/7 = 2
95/5 + 95/25 + 95/125 = 22
for x = 6 = 3 × 6 + 1
7 a - 2 a = 35
9^2 = 41 + 2 xy
90 = 6 (a - 3)
3 + 5 = 2 + 2, which is false
5 × 6 ways in all so chance = 30/216
the sum of 12 prices - 12 × 5 = 60
Answer : - 90/6 = 15
2000 + 5% = 2100
x^3 - 3x^2 + 3x - 1 = 2 + 5(x - 1)
so (1) = (2)
100/201 = 1/2 (approx)
2019-2021 = 3
3*4 :5*6 = 2*5
8 × 4050 = 32, 400
"""

NO_SIGN = r"""
3 <= 4
4 >= 3
3 != 4
3 ≠ 4
$3 \neq 4$
$3 \not= 4$
x := 4
3 => 4
=====
it takes 3 ~ 5 turns
<img src="a.png" width=30>
https://example.org/?1=2
"""


def cases(block):
    return [line.replace("¶", "\n") for line in block.strip().split("\n")]


def right(text):
    return text.replace("«", "").replace("»", "")


def wrong(text):
    """The text with the marked number's first digit other than 0 changed."""
    before, number, after = text.replace("»", "«").split("«")
    at = next(at for at, digit in enumerate(number) if digit in "123456789")
    digit = str((int(number[at]) + 3) % 9 + 1)
    return before + number[:at] + digit + number[at + 1 :] + after


def figures(text):
    result = check(text=text)
    return result.checked, len(result.slips), len(result.skipped)


@pytest.mark.parametrize("text", cases(RIGHT))
def test_one_sign(text):
    assert figures(right(text)) == (1, 0, 0)
    assert figures(wrong(text)) == (1, 1, 0)


@pytest.mark.parametrize("text", cases(SEVERAL))
def test_two_signs(text):
    assert figures(right(text)) == (2, 0, 0)
    assert figures(wrong(text)) == (2, 1, 0)


@pytest.mark.parametrize("text", cases(UNREAD))
def test_what_is_not_read_is_neither_passed_nor_blamed(text):
    result = check(text=f"{text}\n\nAnd: 1 + 1 = 2")
    assert (result.checked, result.slips) == (1, ())
    assert result.skipped


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So we get 5 — 3 = 3", (1, 1, 0)),
        ("1/6 - 1/8 = 1/24 = 24 hours", (1, 0, 1)),
        ("2^10 - 1 = 1022 wrong answers", (1, 1, 0)),
        ("5 km + 3 km = 9 km", (1, 1, 0)),
        ("10 * 10 * 10 * 10 * 10 = 10,000", (1, 1, 0)),
        ("7 × 6 = 43, and the remainder are lands", (1, 1, 0)),
        ("24 × 2 = 44", (1, 1, 0)),
        ("6c3 = 120", (1, 1, 0)),
        ("(14)^2 = 116", (1, 1, 0)),
        ("1 - 0.193 = 0.807%", (1, 1, 0)),
        ("1 - 1/3 = 1", (1, 1, 0)),
        ("20% × 50 = 1000", (1, 1, 0)),
        ("900 × 20% × .01 = 180", (1, 0, 0)),
        ("5108/2598960 = 1 in 510", (1, 1, 0)),
        ("C(6,3)=20 + C(6,2)=15 + C(6,1)=6", (3, 0, 0)),
        ("C(6,3) = 20 + C(6,2) = 35", (2, 0, 0)),
        ("C(6,3) = 20 + C(6,2) = 36", (2, 1, 0)),
        ("2 * 715 = 1430\n2 * 495 = 990\n= 2420", (3, 0, 0)),
        ("Fighters: 715\nShamans: 495\n= 1210", (1, 0, 0)),
        ("3 * 4 = 12\n5 * 2 + 2\n= 14", (2, 1, 0)),
        ("$$2 + 2 = 4$$\n$x + 1 = 5$", (1, 0, 1)),
    ],
)
def test_readings_that_depend_on_the_values(text, expected):
    assert figures(text) == expected


@pytest.mark.parametrize(
    "mark",
    [
        "share = 40 x\t3",
        "share = the part\n(3 + 5)",
        "Then r2 = the area.",
        "p=49p=49",
        "40 -------- 8",
        "cost = 15Answer",
        "the rest â€“ all of it",
    ],
)
def test_near_marks_of_copying_only_a_likely_slip_is_blamed(mark):
    def slips(equation, near):
        return len(check(text=f"{near}\n\nSo {equation}.\n\nAnd 1 + 1 = 2.").slips)

    assert slips("40 × 3 = 15", near="") == 1
    assert slips("40 × 3 = 15", near=mark) == 0
    assert slips("40 × 3 = 15", near=mark + "\n" + "Other words follow. " * 20) == 1
    assert slips("$40 \\times 3 = 15$", near=mark) == 1
    for likely in "40 × 3 = 130", "40 × 3 = 1200", "440 × 3 = 120", "40 × 3 = 920":
        assert slips(likely, near=mark) == 1


@pytest.mark.parametrize("near", ["Take Fox x3 and Owl x2.", "(a) 2 lands", "|---|---|", "4 x 3"])
def test_ordinary_notes_are_no_marks_of_copying(near):
    assert len(check(text=f"{near}\n\nSo 52 × 51 × 50 = 22,100.").slips) == 1


def test_a_run_of_factorials_is_not_cut():
    (slip,) = check(text="ways = 8! / 3! 2! 2! = 210").slips
    assert slip.left_value == 1680


@pytest.mark.parametrize("text", cases(NO_SIGN))
def test_other_relations_are_no_equalities(text):
    with pytest.raises(InputError, match="nothing to check") as error:
        check(text=text)
    assert "skipped" not in str(error.value)
