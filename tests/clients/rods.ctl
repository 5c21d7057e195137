; For MPB: the first TM band gap of a square lattice of dielectric rods, which its manual puts at
; 0.283 to 0.419. The line holds the gap's edges, so two runs can be compared.
(set! geometry-lattice (make lattice (size 1 1 no-size)))
(set! geometry (list (make cylinder (center 0 0 0) (radius 0.2) (height infinity)
                           (material (make dielectric (epsilon 12))))))
(set! k-points (list (vector3 0.5 0 0) (vector3 0.5 0.5 0)))
(set! num-bands 4)
(set! tolerance 1e-10)
(set! deterministic? true)

(for-each
 (lambda (points)
   (set! resolution points)
   (run-tm)
   (let ((low (apply max (map car all-freqs)))
         (high (apply min (map cadr all-freqs))))
     (print (if (and (< (abs (- low 0.283)) 0.005) (< (abs (- high 0.419)) 0.005)) "PASSED" "FAILED")
            " at resolution " points " the gap is from " (round (* low 1e6)) " to " (round (* high 1e6)) " millionths\n")))
 '(32 64 128))
