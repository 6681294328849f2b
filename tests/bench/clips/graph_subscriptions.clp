; Arcs that carry the classes of their ends, at each level, so that a subscription's rule needs no
; join to test a class. clips.py writes one such rule for each subscription.

(deftemplate node (slot name) (slot c1) (slot c2) (slot c3))
(deftemplate arc (slot p) (slot s1) (slot s2) (slot s3) (slot o1) (slot o2) (slot o3) (slot s) (slot o))

(defrule node (subClassOf (s ?c1) (o C)) (subClassOf (s ?c2) (o ?c1)) (subClassOf (s ?c3) (o ?c2))
  (type (s ?x) (o ?c3))
  => (assert (node (name ?x) (c1 ?c1) (c2 ?c2) (c3 ?c3))))
(defrule arc (link (p ?p) (s ?s) (o ?o))
  (node (name ?s) (c1 ?s1) (c2 ?s2) (c3 ?s3)) (node (name ?o) (c1 ?o1) (c2 ?o2) (c3 ?o3))
  => (assert (arc (p ?p) (s1 ?s1) (s2 ?s2) (s3 ?s3) (o1 ?o1) (o2 ?o2) (o3 ?o3) (s ?s) (o ?o))))

(deffunction scores-above (?node ?low)
  (any-factp ((?score score)) (and (eq ?score:s ?node) (> ?score:o ?low))))
